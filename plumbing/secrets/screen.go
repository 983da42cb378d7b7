package secrets

import (
	"fmt"
	"strings"
	"sync"
)

// screen clears text in which no rule can match. It errs only towards
// suspicion, so it changes the time that a scan takes and never its result.
type screen struct {
	// byPrefix finds the keywords that may start at a position, by a hash of three bytes.
	byPrefix [1 << prefixBits][]keyword
	short    []keyword
	patterns []func() *automaton
}

type keyword struct {
	text    string
	pattern int
}

const (
	prefixLen  = 3
	prefixBits = 13
)

func prefixHash(s string) uint32 {
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16) * 0x9E3779B1 >> (32 - prefixBits)
}

var loadScreen = sync.OnceValues(func() (*screen, error) {
	rules, err := loadOutlines()
	s := &screen{}
	for _, rule := range rules {
		if rule.Path != "" || rule.SkipReport {
			continue // never reported on its own for text without a file name
		}
		pattern := rule.Regex
		if rule.ID == genericRule {
			pattern = narrowGeneric(pattern)
		}
		for _, text := range rule.Keywords {
			text = strings.ToLower(text)
			k := keyword{text: text, pattern: len(s.patterns)}
			if len(text) < prefixLen {
				s.short = append(s.short, k)
			} else {
				s.byPrefix[prefixHash(text)] = append(s.byPrefix[prefixHash(text)], k)
			}
		}
		s.patterns = append(s.patterns, sync.OnceValue(func() *automaton { return newAutomaton(pattern) }))
	}
	return s, err
})

// narrowGeneric folds two tests of the generic rule's filter into its pattern,
// which alone matches plain prose ("the key, unfortunately, ..."): the value
// needs 12 characters to reach the entropy, and one that no word has.
func narrowGeneric(pattern string) string {
	const length, word, other, either = 12, `[a-z_.-]`, `[0-9=+/]`, `[\w.=+/-]`
	lead, _, ok := strings.Cut(pattern, `([\w.=-]{10,150}|`)
	if !ok {
		return pattern
	}
	values := []string{fmt.Sprintf("%s{%d,}%s", word, length, other)}
	for i := range length {
		values = append(values, fmt.Sprintf("%s{%d}%s%s{%d}", word, i, other, either, length-1-i))
	}
	return lead + "(?:" + strings.Join(values, "|") + ")"
}

// suspects reports whether some rule has a keyword in text and may match it.
func (s *screen) suspects(text string) bool {
	tried := make([]bool, len(s.patterns))
	matches := func(k keyword) bool {
		tried[k.pattern] = true
		return s.patterns[k.pattern]().mayMatch(text)
	}
	lower := strings.ToLower(text)
	for _, k := range s.short {
		if !tried[k.pattern] && strings.Contains(lower, k.text) && matches(k) {
			return true
		}
	}
	for ; len(lower) >= prefixLen; lower = lower[1:] {
		for _, k := range s.byPrefix[prefixHash(lower)] {
			if !tried[k.pattern] && strings.HasPrefix(lower, k.text) && matches(k) {
				return true
			}
		}
	}
	return false
}
