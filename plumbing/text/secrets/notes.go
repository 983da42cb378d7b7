package secrets

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/expr-lang/expr/vm"
)

// noteDetector applies notes.toml as the library would, in a fraction of its time
// for each match: these rules match ordinary words, which a page may hold by the thousand.
type noteDetector struct {
	shared *vm.Program
	rules  map[string]func() (noteRule, error)
}

type noteRule struct {
	pattern *regexp.Regexp
	filter  *vm.Program
}

func newNoteDetector(file ruleFile) (detector, error) {
	shared, err := compileFilter(file.Filter)
	d := noteDetector{shared: shared, rules: map[string]func() (noteRule, error){}}
	for _, r := range file.Rules {
		d.rules[r.ID] = sync.OnceValues(func() (noteRule, error) {
			filter, err := compileFilter(r.Filter)
			return noteRule{regexp.MustCompile(r.Regex), filter}, err
		})
	}
	return d, err
}

func (d noteDetector) leaksIn(text string, e excerpt) ([]leak, error) {
	rule, err := d.rules[e.rule.ID]()
	if err != nil {
		return nil, err
	}
	var (
		leaks   []leak
		machine vm.VM
	)
	from := max(e.core.start-1, 0) // \b and ^ look at the character before
	for _, groups := range rule.pattern.FindAllStringSubmatchIndex(text[from:min(e.end+1, len(text))], -1) {
		secret := firstGroup(groups)
		secret = span{from + secret.start, from + secret.end}
		env := filterEnv{candidateAt(text, span{from + groups[0], from + groups[1]}, secret, e.rule.ID)}
		harmless := false
		for _, filter := range []*vm.Program{d.shared, rule.filter} {
			verdict, err := machine.Run(filter, &env)
			if err != nil {
				return nil, fmt.Errorf("the filter of rule %s failed", e.rule.ID) // err may quote the credential
			}
			if harmless = verdict == true; harmless {
				break
			}
		}
		if !harmless {
			leaks = append(leaks, leak{span: secret, rule: e.rule.ID})
		}
	}
	return leaks, nil
}

// firstGroup returns the first group that matched something, or else the whole match.
func firstGroup(groups []int) span {
	for i := 2; i < len(groups); i += 2 {
		if groups[i+1] > groups[i] {
			return span{groups[i], groups[i+1]}
		}
	}
	return span{groups[0], groups[1]}
}

func candidateAt(text string, match, secret span, ruleID string) candidate {
	from := max(match.start-nearby, 0)
	return candidate{
		RuleID:     ruleID,
		Secret:     text[secret.start:secret.end],
		Match:      strings.Trim(text[match.start:match.end], "\n"),
		Around:     text[from:min(match.end+nearby, len(text))],
		MatchStart: match.start - from,
		MatchEnd:   match.end - from,
		LineStart:  strings.LastIndexByte(text[from:match.start], '\n') + 1,
	}
}
