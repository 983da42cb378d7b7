package secrets

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/sys/fault"
)

// Text is judged in excerpts: side by side, and because the library's time is quadratic in the matches of one text.
const (
	nearby      = 200     // what a filter may read around a match
	pairedReach = 2 << 10 // how far the other half of a paired credential may be
	batchSize   = 1 << 10 // suspects that are close together share an excerpt, up to this size
	pieceSize   = 8 << 10 // a longer suspect is read in pieces, each with the next, which holds a whole private key
)

// maxLeaks ends the scan of a dump of credentials.
const maxLeaks = 1000

// span is a range of bytes.
type span struct{ start, end int }

// leak is one credential.
type leak struct {
	span
	rule string
	rank int // of the rule: the library's, which name a vendor, come first
}

// excerpt answers for the matches of one rule that start in its core.
type excerpt struct {
	rule *screenedRule
	core span
	end  int // of the matches that start in the core
}

// detector judges what the screen suspects.
type detector interface {
	leaksIn(text string, e excerpt) ([]leak, error)
}

// findLeaks returns the credentials in source by position, each once.
func findLeaks(source string) ([]leak, error) {
	screen, err := loadScreen()
	if err != nil {
		return nil, fmt.Errorf("load the secret scanner's rules: %w", err)
	}
	plain := plainTextOf(source)
	var (
		group errgroup.Group
		mu    sync.Mutex
		leaks []leak
	)
	keep := func(found []leak) error {
		mu.Lock()
		defer mu.Unlock()
		// Several rules often see one credential, so they are counted only when there may be too many.
		if leaks = append(leaks, found...); len(found) > 0 && len(leaks) > maxLeaks {
			leaks = distinct(leaks)
		}
		if len(leaks) > maxLeaks {
			return fault.New(fault.Failed, "remove them, and say where they are kept instead",
				"the text holds more than %d credentials", maxLeaks)
		}
		return nil
	}
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, rule := range screen.rulesFor(plain.text) {
		for _, e := range excerpts(rule, plain.text) {
			if err := keep(nil); err != nil {
				return nil, cmp.Or(group.Wait(), err)
			}
			group.Go(func() error {
				found, err := e.leaks(plain)
				return cmp.Or(err, keep(found))
			})
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return distinct(leaks), nil
}

// excerpts cover every place in text where the rule may match.
func excerpts(rule *screenedRule, text string) []excerpt {
	margin := rule.reach()
	var cores []span
	for _, s := range rule.automaton().suspects(text) {
		if n := len(cores) - 1; n >= 0 && s.start-cores[n].end < 2*margin && s.end-cores[n].start <= max(batchSize, 2*margin) {
			cores[n].end = s.end
		} else {
			cores = append(cores, s)
		}
	}
	var all []excerpt
	for _, core := range cores {
		for start := core.start; start < core.end; start += pieceSize {
			all = append(all, excerpt{
				rule: rule,
				core: span{start, min(start+pieceSize, core.end)},
				end:  min(start+2*pieceSize, core.end),
			})
		}
	}
	return all
}

func (e excerpt) leaks(plain plainText) ([]leak, error) {
	detector, err := e.rule.detector()
	if err != nil {
		return nil, fmt.Errorf("load the secret scanner: %w", err)
	}
	found, err := detector.leaksIn(plain.text, e)
	var leaks []leak
	for _, l := range found {
		if isOtherHalf := l.rule != e.rule.ID; isOtherHalf || l.start >= e.core.start && l.end <= e.end {
			leaks = append(leaks, leak{span: plain.inSource(l.span), rule: l.rule, rank: e.rule.rank})
		}
	}
	return leaks, err
}

// distinct sorts leaks, and leaves out those that lie within another.
func distinct(leaks []leak) []leak {
	slices.SortFunc(leaks, func(a, b leak) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end), cmp.Compare(a.rank, b.rank))
	})
	var kept []leak
	for _, l := range leaks {
		if len(kept) == 0 || l.end > kept[len(kept)-1].end {
			kept = append(kept, l)
		}
	}
	return kept
}
