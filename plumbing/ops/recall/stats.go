package recall

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
)

const (
	logBytes = 1 << 20
	// openedWithin is how soon a read must follow a recall to be put down to it.
	openedWithin = 6 * time.Hour
)

// logged is one line of the local log, which holds no text of a cue or a page.
type logged struct {
	Time       time.Time `json:"ts"`
	Moment     Moment    `json:"moment,omitempty"`
	Pages      []string  `json:"pages,omitempty"`
	Characters int       `json:"characters,omitzero"`
	Opened     string    `json:"opened,omitempty"`
}

func logPath(l *library.Library) string { return l.Host.LocalPath("recall.log") }

func (line logged) add(l *library.Library) {
	line.Time = time.Now().UTC().Truncate(time.Second)
	data, _ := json.Marshal(line)
	_ = files.Append(logPath(l), append(data, '\n'), logBytes) // only statistics are lost
}

// Log records what was given, as the text that it became. Silence counts only at a prompt.
func (g Given) Log(l *library.Library, text string) string {
	line := logged{Moment: g.Moment, Characters: len([]rune(text))}
	for _, item := range g.Items {
		line.Pages = append(line.Pages, item.Path)
	}
	if text != "" || g.Moment == Prompted {
		line.add(l)
	}
	return text
}

// LogOpened records that a page was read, once something has been recalled.
func LogOpened(l *library.Library, r *library.Reading) {
	if r.Page != nil && files.Exists(logPath(l)) {
		logged{Opened: r.Page.Path()}.add(l)
	}
}

// Stats sums up the log.
type Stats struct {
	Since   time.Time    `json:"since,omitzero"`
	Prompts int          `json:"prompts"`
	Moments []MomentCost `json:"moments"`
	// Recalled has the most recalled first. Never are the pages in force that did not come up.
	Recalled []PageUse  `json:"recalled"`
	Never    []page.Ref `json:"never_recalled"`
}

// MomentCost is how often something was said at a kind of moment, and how much.
type MomentCost struct {
	Moment     Moment `json:"moment"`
	Times      int    `json:"times"`
	Characters int    `json:"characters"`
}

// PageUse is how often a page was recalled, and how often it was then opened.
type PageUse struct {
	page.Ref
	Recalled int `json:"recalled"`
	Opened   int `json:"opened"`

	unopenedSince time.Time
}

// ReadStats skips a damaged line.
func ReadStats(ctx context.Context, l *library.Library) (Stats, error) {
	var stats Stats
	costs, uses := map[Moment]MomentCost{}, map[string]PageUse{}
	data, _ := os.ReadFile(logPath(l))
	for text := range bytes.Lines(data) {
		var line logged
		if json.Unmarshal(text, &line) != nil {
			continue
		}
		if stats.Since = cmp.Or(stats.Since, line.Time); line.Moment == Prompted {
			stats.Prompts++
		}
		if cost := costs[line.Moment]; line.Characters > 0 {
			costs[line.Moment] = MomentCost{line.Moment, cost.Times + 1, cost.Characters + line.Characters}
		}
		for _, path := range line.Pages {
			ref, _ := page.ParsePath(path)
			uses[path] = PageUse{ref, uses[path].Recalled + 1, uses[path].Opened, line.Time}
		}
		if use := uses[line.Opened]; line.Time.Sub(use.unopenedSince) < openedWithin {
			uses[line.Opened] = PageUse{Ref: use.Ref, Recalled: use.Recalled, Opened: use.Opened + 1}
		}
	}
	stats.Moments = slices.SortedFunc(maps.Values(costs), func(a, b MomentCost) int { return cmp.Compare(a.Moment, b.Moment) })
	stats.Recalled = slices.SortedFunc(maps.Values(uses), func(a, b PageUse) int { return cmp.Or(b.Recalled-a.Recalled, a.Compare(b.Ref)) })
	entries, _, err := l.List(ctx, library.Filter{})
	for _, e := range entries {
		if _, used := uses[e.Path]; !used && !e.Superseded() {
			stats.Never = append(stats.Never, e.Ref)
		}
	}
	return stats, err
}
