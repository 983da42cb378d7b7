package secrets

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/config"
	"github.com/betterleaks/betterleaks/detect"
	"github.com/betterleaks/betterleaks/logging"
	"github.com/pelletier/go-toml/v2"
	"github.com/rs/zerolog"
)

// libraryDetector has the library judge an excerpt by one rule of a file.
type libraryDetector struct{ library *detect.Detector }

// summons is the only keyword that the library knows for a rule. It would
// otherwise try every rule whose keyword is near, which the screen has done.
func summons(ruleID string) string { return "\x00" + strings.ToLower(ruleID) + "\x00" }

var silenceLibrary = sync.OnceFunc(func() { logging.Logger = zerolog.Nop() })

func newLibraryDetector(file ruleFile) (detector, error) {
	silenceLibrary()
	file.Rules = slices.Clone(file.Rules)
	for i, r := range file.Rules {
		file.Rules[i].Keywords = []string{summons(r.ID)}
	}
	data, err := toml.Marshal(file)
	if err != nil {
		return nil, err
	}
	cfg, err := config.ParseTOML(data, "")
	if err != nil {
		return nil, err
	}
	library := detect.NewDetectorContext(context.Background(), cfg, detect.ValidationOptions{Enabled: false})
	library.IgnoreGitleaksAllow = true
	return libraryDetector{library}, nil
}

func (d libraryDetector) leaksIn(whole string, e excerpt) ([]leak, error) {
	from := max(e.core.start-e.rule.reach(), 0)
	text := whole[from:min(e.end+e.rule.reach(), len(whole))]
	findings := d.library.DetectString(text + "\n" + summons(e.rule.ID))
	lineStarts := []int{0}
	for line := range strings.Lines(text + "\n") {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	var leaks []leak
	add := func(rule string, line, column int, match, secret string) {
		// The library locates the match; the secret is the last such text in it ("user:user@host").
		start := min(lineStarts[line-1]+max(column-1, 0), len(text))
		start += max(strings.Index(text[start:], match), 0) + max(strings.LastIndex(match, secret), 0)
		if start < len(text) {
			leaks = append(leaks, leak{rule: rule, span: span{from + start, from + min(start+len(secret), len(text))}})
		}
	}
	for _, f := range findings {
		add(f.RuleID, f.StartLine, f.StartColumn, f.Match, f.Secret)
		for _, set := range f.ComponentSets {
			for _, c := range set.Components {
				if slices.Contains(secretComponents, c.RuleID) {
					add(c.RuleID, c.StartLine, c.StartColumn, c.Match, c.Secret)
				}
			}
		}
	}
	return leaks, nil
}
