package secrets

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/betterleaks/betterleaks/detect"
	"github.com/betterleaks/betterleaks/logging"
	"github.com/rs/zerolog"

	"gitctx/plumbing/fault"
)

// The detector's time is quadratic in the matches of one text, so long text is
// read in windows. Each answers for the credentials that start in its core, and
// sees enough around it for their context and for a whole private key.
const (
	windowCore   = 16 << 10
	windowBefore = 2 << 10
	windowAfter  = 8 << 10
)

// maxLeaks ends the scan of a dump of credentials, each of which takes a millisecond to judge.
const maxLeaks = 1000

// leak is the byte range of one credential.
type leak struct {
	rule       string
	start, end int
}

var loadDetector = sync.OnceValues(func() (*detect.Detector, error) {
	logging.Logger = zerolog.Nop()
	rules, err := loadRules()
	if err != nil {
		return nil, err
	}
	d := detect.NewDetectorContext(context.Background(), rules, detect.ValidationOptions{Enabled: false})
	d.IgnoreGitleaksAllow = true
	return d, nil
})

// findLeaks returns the credentials in text by position, each once.
func findLeaks(text string) ([]leak, error) {
	screen, err := loadScreen()
	if err != nil {
		return nil, fmt.Errorf("load the secret scanner's rules: %w", err)
	}
	var leaks []leak
	for core := 0; core < len(text); core += windowCore {
		from := max(core-windowBefore, 0)
		window := text[from:min(core+windowCore+windowAfter, len(text))]
		if !screen.suspects(window) {
			continue
		}
		detector, err := loadDetector()
		if err != nil {
			return nil, fmt.Errorf("load the secret scanner: %w", err)
		}
		for _, l := range leaksIn(detector, window) {
			l.start, l.end = l.start+from, l.end+from
			if l.start >= core && l.start < core+windowCore {
				leaks = append(leaks, l)
			}
		}
		if len(leaks) > maxLeaks {
			return nil, fault.New(fault.Failed, "remove them, and say where they are kept instead",
				"the text holds more than %d credentials", maxLeaks)
		}
	}
	slices.SortFunc(leaks, func(a, b leak) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.rule, b.rule))
	})
	return dropNested(leaks), nil
}

// dropNested leaves out a leak that lies within an earlier one: several rules often see one credential.
func dropNested(sorted []leak) []leak {
	var kept []leak
	for _, l := range sorted {
		if len(kept) == 0 || l.end > kept[len(kept)-1].end {
			kept = append(kept, l)
		}
	}
	return kept
}

func leaksIn(detector *detect.Detector, text string) []leak {
	lineStarts := []int{0}
	for line := range strings.Lines(text) {
		lineStarts = append(lineStarts, lineStarts[len(lineStarts)-1]+len(line))
	}
	var leaks []leak
	add := func(rule string, line, column int, match, secret string) {
		// The library locates the match; the secret is the last such text in it ("user:user@host").
		start := min(lineStarts[line-1]+max(column-1, 0), len(text))
		start += max(strings.Index(text[start:], match), 0) + max(strings.LastIndex(match, secret), 0)
		leaks = append(leaks, leak{rule: rule, start: start, end: min(start+len(secret), len(text))})
	}
	for _, f := range detector.DetectString(text) {
		add(f.RuleID, f.StartLine, f.StartColumn, f.Match, f.Secret)
		for _, set := range f.ComponentSets {
			for _, c := range set.Components {
				if slices.Contains(secretComponents, c.RuleID) {
					add(c.RuleID, c.StartLine, c.StartColumn, c.Match, c.Secret)
				}
			}
		}
	}
	return leaks
}
