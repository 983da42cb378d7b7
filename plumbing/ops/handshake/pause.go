package handshake

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
)

const (
	mostAnchors = 8
	// mostRead bounds the pages of a large batch that suggestions are drawn from.
	mostRead = 200
)

// Pause is what an agent needs in order to write the reasoning behind a batch.
type Pause struct {
	Choice
	// Slug and Tags are suggested for the source page.
	Slug page.Slug
	Tags []string
	// Entities have a page; those that the batch names come first. Missing are
	// `related` names that have none.
	Entities, Missing []string
	// Unanchored pages have no `code`. Files, from the session, are suggested for it.
	Unanchored, Files []string
}

// pause is nil when no session has anything to distill.
func pause(ctx context.Context, l *library.Library, r Request, batch *teamsync.Batch) (*Pause, error) {
	p := l.Home
	buffers := session.Buffers(p.PendingDir())
	since := time.Now().Add(-liveFor)
	// The turn that is pushing may be the one that holds the reasoning. Without it, the push still goes on.
	l.Host.Errors().Record("record the turn in progress", buffers.RecordAllOpen(ctx, since))
	live, err := buffers.List(since)
	if live = slices.DeleteFunc(live, func(s session.Summary) bool { return !s.Undistilled }); len(live) == 0 {
		return nil, err
	}
	var reasoned, others []*page.Page
	for _, item := range batch.Items {
		if needsReasoning(item) && len(reasoned) < mostRead {
			reasoned = append(reasoned, item.Page())
		} else if item.Action != teamsync.Delete && len(others) < mostRead {
			others = append(others, item.Page())
		}
	}
	pages := slices.Concat(reasoned, others)
	choice, err := choose(buffers, live, r.Session, pages)
	if choice == nil {
		return nil, err
	}
	refs := batch.Refs()
	result := &Pause{Choice: *choice, Slug: sourceSlug(p, pages[0].Slug, refs)}
	var text strings.Builder
	for _, pg := range pages {
		result.Tags = append(result.Tags, pg.Tags...)
		text.WriteString(strings.ToLower(pg.Body + " " + strings.Join(pg.Related, " ") + " "))
	}
	result.Tags = page.NormalizeTags(result.Tags)
	for _, pg := range reasoned {
		if len(pg.Code) == 0 {
			result.Unanchored = append(result.Unanchored, string(pg.Slug))
		}
	}
	result.Files = suggestedFiles(l.Host.Root, choice.Turns, text.String())
	if err := result.findEntities(p, pages); err != nil || r.DryRun {
		return result, err
	}
	if err := remember(p, choice.ID, choice.Turns[len(choice.Turns)-1].Number, refs, result.Slug); err != nil {
		return nil, err
	}
	r.Own.AddBatch(batch, ownPath(p, choice.ID))
	return result, nil
}

// sourceSlug names the source page, without replacing one that an earlier push made today.
func sourceSlug(p *source.Source, first page.Slug, batch []page.Ref) page.Slug {
	stem := time.Now().Format(time.DateOnly) + "-" + strings.ToValidUTF8(string(first[:min(len(first), 170)]), "") + "-reasoning"
	ref := page.Ref{Type: page.Source, Slug: page.Slug(stem)}
	for n := 2; p.HasFile(ref) && !slices.Contains(batch, ref); n++ {
		ref.Slug = page.Slug(fmt.Sprintf("%s-%d", stem, n))
	}
	return ref.Slug
}

func (s *Pause) findEntities(p *source.Source, pages []*page.Page) error {
	snapshot, err := p.Files.Scan()
	if err != nil {
		return err
	}
	related := map[string]bool{}
	for _, pg := range pages {
		for _, name := range pg.Related {
			related[name] = true
		}
	}
	missing := maps.Clone(related)
	var rest []string
	for _, file := range snapshot.Files {
		name := string(file.Ref.Slug)
		delete(missing, name)
		switch {
		case file.Ref.Type != page.Entity:
		case related[name]:
			s.Entities = append(s.Entities, name)
		default:
			rest = append(rest, name)
		}
	}
	s.Entities, s.Missing = append(s.Entities, rest...), slices.Sorted(maps.Keys(missing))
	return nil
}

// suggestedFiles ranks the files that the session touched: those that the pages
// mention, then those that it came back to.
func suggestedFiles(root string, turns []session.Turn, pagesText string) []string {
	weight := map[string]int{}
	for _, turn := range turns {
		for _, file := range turn.Files {
			weight[file]++
		}
	}
	for file := range weight {
		if _, err := os.Stat(filepath.Join(root, file)); err != nil {
			delete(weight, file)
		} else if strings.Contains(pagesText, strings.ToLower(filepath.Base(file))) {
			weight[file] += len(turns)
		}
	}
	files := slices.SortedFunc(maps.Keys(weight), func(a, b string) int { return cmp.Or(weight[b]-weight[a], strings.Compare(a, b)) })
	return files[:min(len(files), mostAnchors)]
}
