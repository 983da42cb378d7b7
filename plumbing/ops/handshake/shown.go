package handshake

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/lists"
)

const rememberedFor = 7 * 24 * time.Hour

// shownTurns is a pause on disk, where it outlives the server. Each session has at most one.
type shownTurns struct {
	Session session.SessionID
	Through int // the last turn shown
	Time    time.Time
	Pages   []page.Ref
	// Source is the slug that was suggested for the source page.
	Source page.Slug
	// Entities are the entity pages at the time, with their blob hashes.
	Entities map[page.Slug]string
}

func shownPath(p *source.Source, id session.SessionID) string {
	return filepath.Join(p.LocalPath("pauses"), string(id)+".json")
}

// ownPath holds what the paused connection wrote, for its successor.
func ownPath(p *source.Source, id session.SessionID) string {
	return filepath.Join(p.LocalPath("pauses"), string(id)+".pages")
}

func loadShown(path string) *shownTurns {
	var shown shownTurns
	if !files.ReadJSON(path, &shown) || time.Since(shown.Time) > rememberedFor {
		return nil
	}
	return &shown
}

// remember records that a session's turns were shown for these pages. Showing
// more for the same pages continues the pause.
func remember(p *source.Source, id session.SessionID, through int, pages []page.Ref, source page.Slug) error {
	path := shownPath(p, id)
	shown := loadShown(path)
	if shown == nil || len(pages) > 0 && shown.overlap(pages) == 0 {
		entities, err := entityVersions(p)
		if err != nil {
			return err
		}
		shown = &shownTurns{Session: id, Entities: entities}
	}
	shown.Pages = page.Union(shown.Pages, pages)
	shown.Through, shown.Time, shown.Source = max(shown.Through, through), time.Now(), cmp.Or(source, shown.Source)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return files.WriteJSON(path, shown, 0o600)
}

func (s *shownTurns) forget(p *source.Source) error {
	return errors.Join(os.RemoveAll(shownPath(p, s.Session)), os.RemoveAll(ownPath(p, s.Session)))
}

// concerns is true of the paused pages, and of the entities that may have been written for them.
func (s *shownTurns) concerns(ref page.Ref) bool {
	return ref.Type == page.Entity || slices.Contains(s.Pages, ref)
}

func (s *shownTurns) overlap(pages []page.Ref) int {
	return len(pages) - len(lists.Without(pages, s.Pages))
}

// findShown gives the pause that a distill_done answers, or nil: that of the
// named session, else the latest of those that fit best.
func findShown(p *source.Source, r Request, batch *teamsync.Batch) *shownTurns {
	if r.Named != "" && session.Buffers(p.PendingDir()).Knows(r.Named) {
		return loadShown(shownPath(p, r.Named))
	}
	folder, pages := p.LocalPath("pauses"), batch.Refs()
	// After a restart, the batch lacks the very pages that were paused.
	restarted := !r.Selects() && !slices.ContainsFunc(batch.Items, needsReasoning) && len(batch.Conflicts) == 0
	fit := func(shown *shownTurns) int {
		switch {
		case shown.overlap(pages) > 0:
			return 3
		case shown.Source == r.Source:
			return 2
		case len(shown.Pages) == 0 || restarted:
			return 1
		}
		return 0
	}
	files, _ := os.ReadDir(folder) // missing until the first pause
	var found *shownTurns
	for _, file := range files {
		id, isPause := strings.CutSuffix(file.Name(), ".json")
		if !isPause {
			continue
		}
		switch shown := loadShown(filepath.Join(folder, file.Name())); {
		case shown == nil:
			_ = (&shownTurns{Session: session.SessionID(id)}).forget(p)
		case fit(shown) == 0:
		case found == nil || cmp.Or(fit(shown)-fit(found), shown.Time.Compare(found.Time)) > 0:
			found = shown
		}
	}
	return found
}

func entityVersions(p *source.Source) (map[page.Slug]string, error) {
	snapshot, err := p.Files.Scan()
	if err != nil {
		return nil, err
	}
	versions := map[page.Slug]string{}
	for _, file := range snapshot.Files {
		if file.Ref.Type == page.Entity {
			versions[file.Ref.Slug] = file.Blob.String()
		}
	}
	return versions, nil
}

// entitiesSince lists the entity pages that the connection wrote after the pause.
func (s *shownTurns) entitiesSince(p *source.Source, own *teamsync.Own) ([]page.Ref, error) {
	others, err := own.Others(p)
	if err != nil {
		return nil, err
	}
	now, err := entityVersions(p)
	var written []page.Ref
	for slug, version := range now {
		if version != s.Entities[slug] {
			written = append(written, page.Ref{Type: page.Entity, Slug: slug})
		}
	}
	return lists.Without(written, others), err
}
