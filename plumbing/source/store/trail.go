package store

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
)

// Trail is the changes that we made to each page file of late, oldest first. An
// editor's buffer was opened on one of those versions, so the trail tells which
// text a late save has never seen.
type Trail map[page.Ref][]Step

// Step is one change to a file. A zero hash means no file.
type Step struct {
	Replaced, Written plumbing.Hash
	// Base is the page's base before the change.
	Base plumbing.Hash
	// Tidied means that Written is the clean form of Replaced, which was not kept.
	// Updated is then the `updated` that it had.
	Tidied  bool
	Updated time.Time
}

// mostTrailBytes holds some thousands of steps.
const mostTrailBytes = 512 << 10

func (s *Store) trailPath() string { return s.at.LocalPath("trail") }

// TrailStamp changes whenever the trail does. It is empty if there is none.
func (s *Store) TrailStamp() string {
	info, err := os.Stat(s.trailPath())
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// Trail reads the steps. A damaged line costs only its own.
func (s *Store) Trail() Trail {
	text, _ := os.ReadFile(s.trailPath())
	trail := Trail{}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !plumbing.IsHash(fields[3]) {
			continue
		}
		step := Step{Replaced: plumbing.NewHash(fields[1]), Written: plumbing.NewHash(fields[2]), Base: plumbing.NewHash(fields[3]), Tidied: len(fields) > 4}
		if step.Tidied {
			step.Updated, _ = time.Parse(time.RFC3339Nano, fields[4])
		}
		ref := parseFlatName(fields[0])
		trail[ref] = append(trail[ref], step)
	}
	return trail
}

// extendTrail is best effort: the changes have been made.
func (s *Store) extendTrail(edits []edit, results []error) {
	var lines []byte
	for i, e := range edits {
		// A first pull would flood it with files that nobody can have open.
		if results[i] != nil || e.Revived || e.Expected.IsZero() && !e.Blob.IsZero() && len(edits) > mostSyncedFiles {
			continue
		}
		lines = fmt.Appendf(lines, "%s %s %s %s", flatName(e.Ref), e.Expected, e.Blob, e.Fallback.Base)
		if e.Tidied != nil {
			lines = e.Tidied.AppendFormat(append(lines, ' '), time.RFC3339Nano)
		}
		lines = append(lines, '\n')
	}
	if len(lines) > 0 {
		_ = files.Append(s.trailPath(), lines, mostTrailBytes)
	}
}

// Before is the version that the step replaced, as far as it was kept; nil for none.
func (s Step) Before(o *Objects, ref page.Ref) *page.Page {
	if !s.Tidied {
		before, _ := o.Page(ref, s.Replaced)
		return before
	}
	before, _ := o.Page(ref, s.Written)
	if before != nil {
		before.Updated = s.Updated
	}
	return before
}
