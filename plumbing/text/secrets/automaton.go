package secrets

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// automaton says where a pattern may match, at one table look-up a character:
// package regexp has no such mode, and is some fifty times slower on these rules.
// It is a deterministic automaton whose states are built when text first reaches
// them. It takes \b and ^ to hold everywhere and all characters beyond ASCII to be
// alike, so it can say yes wrongly, but never no.
type automaton struct {
	prog  *syntax.Prog
	start atomic.Pointer[state] // no match is under way
	first []uint32              // the threads of a match that starts here, which every state has besides its own

	matchesEmpty bool

	mu     sync.Mutex // held to add a state or an edge
	states map[string]*state
	opened [beyondASCII + 1][]uint32 // where each character takes the first threads; nil until known
	seen   []bool                    // scratch for follow
}

type state struct {
	next    [beyondASCII + 1]atomic.Pointer[state]
	threads []uint32 // the instructions that wait for a character
	matched bool
	atEnd   bool // may match if the text ends here
	idle    bool // no match that began earlier is still under way
}

const (
	beyondASCII = utf8.RuneSelf
	maxStates   = 4096 // about 5 MB; past it the states are forgotten and built anew
)

// newAutomaton takes a valid pattern.
func newAutomaton(pattern string) *automaton {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		panic(err)
	}
	prog, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		panic(err)
	}
	a := &automaton{prog: prog, seen: make([]bool, len(prog.Inst))}
	first := a.follow([]uint32{uint32(prog.Start)})
	a.first, a.matchesEmpty = first.threads, first.matched || first.atEnd
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.states = map[string]*state{}
	a.start.Store(&state{idle: true})
}

// suspects returns ranges of text, in order, such that every match lies within one.
func (a *automaton) suspects(text string) []span {
	if a.matchesEmpty {
		return []span{{0, len(text)}}
	}
	var spans []span
	s, start, matched := a.start.Load(), 0, false
	for i, r := range text {
		if s.idle {
			if matched {
				spans, matched = append(spans, span{start, i}), false
			}
			start = i
		}
		r = min(r, beyondASCII)
		next := s.next[r].Load()
		if next == nil {
			next = a.addEdge(s, r)
		}
		s = next
		matched = matched || s.matched
	}
	if matched || s.atEnd {
		spans = append(spans, span{start, len(text)})
	}
	return spans
}

func (a *automaton) addEdge(from *state, r rune) *state {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.states) >= maxStates {
		a.reset()
	}
	if a.opened[r] == nil {
		a.opened[r] = a.advance([]uint32{}, a.first, r)
	}
	to := a.start.Load()
	if pcs := a.advance(slices.Clone(a.opened[r]), from.threads, r); len(pcs) > 0 {
		to = a.stateOf(pcs)
	}
	from.next[r].Store(to)
	return to
}

// advance appends to pcs where r takes the threads.
func (a *automaton) advance(pcs, threads []uint32, r rune) []uint32 {
	for _, pc := range threads {
		if inst := &a.prog.Inst[pc]; accepts(inst, r) {
			pcs = append(pcs, inst.Out)
		}
	}
	return pcs
}

func accepts(inst *syntax.Inst, r rune) bool {
	if r < beyondASCII {
		return inst.MatchRune(r)
	}
	// Ignoring case, "k" is also the Kelvin sign and "s" the long s.
	return slices.Max(inst.Rune) >= beyondASCII || inst.MatchRune('\u212A') || inst.MatchRune('\u017F')
}

func (a *automaton) stateOf(pcs []uint32) *state {
	slices.Sort(pcs)
	pcs = slices.Compact(pcs)
	key := make([]byte, 0, 4*len(pcs))
	for _, pc := range pcs {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	s := a.states[string(key)]
	if s == nil {
		s = a.follow(pcs)
		a.states[string(key)] = s
	}
	return s
}

// follow runs the instructions that read no character, and returns the state that waits at those that do.
func (a *automaton) follow(todo []uint32) *state {
	s := &state{}
	clear(a.seen)
	for len(todo) > 0 {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if a.seen[pc] {
			continue
		}
		a.seen[pc] = true
		switch inst := &a.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			s.matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&syntax.EmptyEndText != 0 {
				s.atEnd = true
			} else {
				todo = append(todo, inst.Out)
			}
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			s.threads = append(s.threads, pc)
		case syntax.InstFail:
		}
	}
	return s
}
