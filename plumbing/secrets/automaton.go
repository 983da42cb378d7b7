package secrets

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// automaton says whether a pattern may match, at one table look-up a character:
// package regexp has no such mode, and is some fifty times slower on these rules.
// It is a deterministic automaton whose states are built when text first reaches
// them. It takes \b and ^ to hold everywhere and all characters beyond ASCII to be
// alike, so it can say yes wrongly, but never no.
type automaton struct {
	prog  *syntax.Prog
	start atomic.Pointer[state]

	mu     sync.Mutex // held to add a state or an edge
	states map[string]*state
}

type state struct {
	next    [beyondASCII + 1]atomic.Pointer[state]
	threads []uint32 // the instructions that wait for a character
	matched bool
	atEnd   bool // matches if the text ends here
}

const (
	beyondASCII = utf8.RuneSelf
	maxStates   = 4096 // about 5 MB; past it the states are forgotten and built anew
)

// newAutomaton takes a pattern that package regexp has accepted.
func newAutomaton(pattern string) *automaton {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		panic(err)
	}
	prog, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		panic(err)
	}
	a := &automaton{prog: prog}
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.states = map[string]*state{}
	a.start.Store(a.stateOf(nil))
}

func (a *automaton) mayMatch(text string) bool {
	s := a.start.Load()
	for _, r := range text {
		r = min(r, beyondASCII)
		next := s.next[r].Load()
		if next == nil {
			next = a.addEdge(s, r)
		}
		if s = next; s.matched {
			return true
		}
	}
	return s.atEnd
}

func (a *automaton) addEdge(from *state, r rune) *state {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.states) >= maxStates {
		a.reset()
	}
	var advanced []uint32
	for _, pc := range from.threads {
		if inst := &a.prog.Inst[pc]; accepts(inst, r) {
			advanced = append(advanced, inst.Out)
		}
	}
	to := a.stateOf(advanced)
	from.next[r].Store(to)
	return to
}

func accepts(inst *syntax.Inst, r rune) bool {
	if r < beyondASCII {
		return inst.MatchRune(r)
	}
	// Ignoring case, "k" is also the Kelvin sign and "s" the long s.
	return slices.Max(inst.Rune) >= beyondASCII || inst.MatchRune('\u212A') || inst.MatchRune('\u017F')
}

// stateOf returns the state of the given instructions, and of a match that starts here.
func (a *automaton) stateOf(pcs []uint32) *state {
	pcs = append(pcs, uint32(a.prog.Start))
	threads, matched := a.follow(pcs, false)
	_, atEnd := a.follow(pcs, true)
	slices.Sort(threads)
	key, _ := binary.Append(nil, binary.LittleEndian, []bool{matched, atEnd}) // fails only for types of no fixed size
	for _, pc := range threads {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	s := a.states[string(key)]
	if s == nil {
		s = &state{threads: threads, matched: matched, atEnd: atEnd}
		a.states[string(key)] = s
	}
	return s
}

// follow runs the instructions that read no character, and returns those that do.
func (a *automaton) follow(from []uint32, atEnd bool) (threads []uint32, matched bool) {
	seen := make([]bool, len(a.prog.Inst))
	for todo := slices.Clone(from); len(todo) > 0; {
		pc := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &a.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			matched = true
		case syntax.InstAlt, syntax.InstAltMatch:
			todo = append(todo, inst.Out, inst.Arg)
		case syntax.InstEmptyWidth:
			if atEnd || syntax.EmptyOp(inst.Arg)&syntax.EmptyEndText == 0 {
				todo = append(todo, inst.Out)
			}
		case syntax.InstCapture, syntax.InstNop:
			todo = append(todo, inst.Out)
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			threads = append(threads, pc)
		case syntax.InstFail:
		}
	}
	return threads, matched
}
