package distill

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitctx/plumbing/atomicfile"
	"gitctx/plumbing/capture"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/teamsync"
)

const rememberedFor = 7 * 24 * time.Hour

// shownTurns is a pause on disk, where it outlives the server. Each session has at most one.
type shownTurns struct {
	Session capture.SessionID
	Through int // the last turn shown
	Time    time.Time
	Pages   []page.Ref
	// Entities are the entity pages at the time, with their blob hashes.
	Entities map[page.Slug]string
}

func shownPath(p *project.Project, id capture.SessionID) string {
	return filepath.Join(p.LocalPath("pauses"), string(id)+".json")
}

func loadShown(path string) *shownTurns {
	var shown shownTurns
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &shown) != nil || time.Since(shown.Time) > rememberedFor {
		return nil
	}
	return &shown
}

// remember records that a session's turns were shown for these pages. Showing
// more for the same pages continues the pause.
func remember(p *project.Project, id capture.SessionID, through int, pages []page.Ref) error {
	path := shownPath(p, id)
	shown := loadShown(path)
	if shown == nil || len(pages) > 0 && shown.overlap(pages) == 0 {
		entities, err := entityVersions(p)
		if err != nil {
			return err
		}
		shown = &shownTurns{Session: id, Pages: pages, Entities: entities}
	}
	shown.Through, shown.Time = max(shown.Through, through), time.Now()
	data, err := json.Marshal(shown)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

func (s *shownTurns) forget(p *project.Project) error { return os.RemoveAll(shownPath(p, s.Session)) }

func (s *shownTurns) overlap(pages []page.Ref) int {
	paused := make(map[page.Ref]bool, len(s.Pages))
	for _, ref := range s.Pages {
		paused[ref] = true
	}
	return len(slices.DeleteFunc(slices.Clone(pages), func(ref page.Ref) bool { return !paused[ref] }))
}

// findShown gives the pause that a distill_done answers: that of the named
// session, else the latest one that was about these pages. It may be nil.
func findShown(p *project.Project, session Session, batch *teamsync.Batch) *shownTurns {
	if session.Named != "" && capture.Buffers(p.PendingDir()).Knows(session.Named) {
		return loadShown(shownPath(p, session.Named))
	}
	folder, pages := p.LocalPath("pauses"), refsOf(batch.Items)
	files, _ := os.ReadDir(folder) // missing until the first pause
	var found *shownTurns
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		switch shown := loadShown(path); {
		case filepath.Ext(path) != ".json":
		case shown == nil:
			_ = os.Remove(path)
		case len(shown.Pages) > 0 && shown.overlap(pages) == 0:
		case found == nil || shown.Time.After(found.Time):
			found = shown
		}
	}
	return found
}

func refsOf(items []teamsync.Item) []page.Ref {
	refs := make([]page.Ref, len(items))
	for i, item := range items {
		refs[i] = item.Ref
	}
	return refs
}

func entityVersions(p *project.Project) (map[page.Slug]string, error) {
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

// entitiesSince lists the entity pages that were written after the pause; none without one.
func (s *shownTurns) entitiesSince(p *project.Project) ([]page.Ref, error) {
	if s == nil {
		return nil, nil
	}
	now, err := entityVersions(p)
	var written []page.Ref
	for slug, version := range now {
		if version != s.Entities[slug] {
			written = append(written, page.Ref{Type: page.Entity, Slug: slug})
		}
	}
	return written, err
}
