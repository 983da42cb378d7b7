package secrets

import (
	"strings"
	"sync"
)

// screen finds the rules that have a keyword in a text. Their automata then say
// where they may match. Both err only towards suspicion, so they change the time
// that a scan takes and never its result.
type screen struct {
	rules []*screenedRule
	// byPrefix finds the keywords that may start at a position, by a hash of three bytes.
	byPrefix [1 << prefixBits][]keyword
	short    []keyword
}

// screenedRule builds what it needs when a text first calls for it.
type screenedRule struct {
	*rule
	rank      int // its place in screen.rules
	automaton func() *automaton
	detector  func() (detector, error)
}

type keyword struct {
	text string
	rule int
}

const (
	prefixLen  = 3
	prefixBits = 13
)

func prefixHash(s string) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9E3779B1 >> (32 - prefixBits)
}

var loadScreen = sync.OnceValues(func() (*screen, error) {
	files, err := loadRules()
	s := &screen{}
	for _, file := range files {
		detector := sync.OnceValues(func() (detector, error) { return file.newDetector(file) })
		for i := range file.Rules {
			if r := &file.Rules[i]; !r.SkipReport {
				s.add(r, detector)
			}
		}
	}
	return s, err
})

func (s *screen) add(r *rule, detector func() (detector, error)) {
	for _, text := range r.Keywords {
		k := keyword{text: strings.ToLower(text), rule: len(s.rules)}
		if len(text) < prefixLen {
			s.short = append(s.short, k)
		} else {
			s.byPrefix[prefixHash(k.text)] = append(s.byPrefix[prefixHash(k.text)], k)
		}
	}
	s.rules = append(s.rules, &screenedRule{
		rule:      r,
		rank:      len(s.rules),
		automaton: sync.OnceValue(func() *automaton { return newAutomaton(r.Regex) }),
		detector:  detector,
	})
}

// rulesFor returns the rules that have a keyword in text.
func (s *screen) rulesFor(text string) []*screenedRule {
	var rules []*screenedRule
	taken := make([]bool, len(s.rules))
	take := func(k keyword) {
		taken[k.rule] = true
		rules = append(rules, s.rules[k.rule])
	}
	lower := strings.ToLower(text)
	for _, k := range s.short {
		if !taken[k.rule] && strings.Contains(lower, k.text) {
			take(k)
		}
	}
	for ; len(lower) >= prefixLen; lower = lower[1:] {
		for _, k := range s.byPrefix[prefixHash(lower)] {
			if !taken[k.rule] && strings.HasPrefix(lower, k.text) {
				take(k)
			}
		}
	}
	return rules
}
