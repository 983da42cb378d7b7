package history

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/invisible"
)

// Anyone with push access writes these texts, so each is cut to a length.
const (
	maxField   = 16 << 20 // bytes; a message can name many renames
	maxName    = 100
	maxSubject = 300
	lastSecond = 253402300799 // of the year 9999, after which JSON has no dates
)

// logged is a commit as git lists it. A merge's changes are against its first parent.
type logged struct {
	Entry
	parents []plumbing.Hash
}

// readLog lists the commits that head has and known, if not zero, lacks.
func (x *Index) readLog(ctx context.Context, head, known plumbing.Hash) (map[plumbing.Hash]*logged, error) {
	// Every option that the user's configuration could set is spelled out.
	args := []string{
		"log", "-z", "--raw", "--no-abbrev", "--root", "-M", "-l1000", "--diff-merges=first-parent",
		"--no-color", "--no-show-signature", "--no-relative", "--encoding=UTF-8",
		"--format=%H %P%x00%at%x00%an%x00%ae%x00%s%x00%b", head.String(),
	}
	if !known.IsZero() {
		// After a rewrite, gc may have removed it.
		args = append(args, "--ignore-missing", "^"+known.String())
	}
	commits := map[plumbing.Hash]*logged{}
	err := x.git().Stream(ctx, func(out io.Reader) error {
		return parseLog(&fields{in: bufio.NewReaderSize(out, 64<<10)}, commits)
	}, append(args, "--")...)
	return commits, err
}

// fields reads NUL-ended fields. No name, message or path can hold a NUL, so
// none can pose as another field.
type fields struct {
	in  *bufio.Reader
	err error
}

func (f *fields) next() string {
	var field []byte
	for f.err == nil {
		part, err := f.in.ReadSlice(0)
		if len(field) < maxField {
			field = append(field, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			f.err = err
			break
		}
	}
	return strings.TrimSuffix(string(field), "\x00")
}

func parseLog(f *fields, commits map[plumbing.Hash]*logged) error {
	for field := f.next(); f.err == nil; {
		hashes := strings.Fields(field)
		if len(hashes) == 0 || !plumbing.IsHash(hashes[0]) {
			return fmt.Errorf("git log: unexpected output %.80q", field)
		}
		c := &logged{}
		c.Hash, c.Merge = plumbing.NewHash(hashes[0]), len(hashes) > 2
		c.parents = lists.Map(hashes[1:], plumbing.NewHash)
		seconds, _ := strconv.ParseInt(f.next(), 10, 64)
		c.Time = time.Unix(min(max(seconds, 0), lastSecond), 0)
		c.Author, c.Email, c.Subject = oneLine(f.next(), maxName), oneLine(f.next(), maxName), oneLine(f.next(), maxSubject)
		client, renames := parseTrailers(f.next())
		c.Client = client
		for field = f.next(); strings.HasPrefix(strings.TrimPrefix(field, "\n"), ":"); field = f.next() {
			// We name our own renames. Git's guess would join two short pages
			// that share little but their frontmatter.
			if from, to := c.parseRaw(field, f); client == "" && from.Slug != "" && to.Slug != "" {
				renames[to] = from
			}
		}
		c.linkRenames(renames)
		commits[c.Hash] = c
	}
	if errors.Is(f.err, io.EOF) {
		return nil
	}
	return f.err
}

// parseRaw reads ":OLDMODE NEWMODE OLDBLOB NEWBLOB STATUS" and its paths. For a
// rename it adds a deletion and an addition, and gives their pages.
func (c *logged) parseRaw(field string, f *fields) (from, to page.Ref) {
	parts := strings.Fields(strings.TrimLeft(field, "\n:"))
	if len(parts) != 5 {
		f.err = fmt.Errorf("git log: unexpected output %.80q", field)
		return from, to
	}
	before, after := fileBlob(parts[0], parts[2]), fileBlob(parts[1], parts[3])
	if !strings.HasPrefix(parts[4], "R") {
		c.add(f.next(), before, after)
		return from, to
	}
	return c.add(f.next(), before, plumbing.ZeroHash), c.add(f.next(), plumbing.ZeroHash, after)
}

// fileBlob is zero for a symlink or a submodule, which is no page.
func fileBlob(mode, hash string) plumbing.Hash {
	if !strings.HasPrefix(mode, "100") {
		return plumbing.ZeroHash
	}
	return plumbing.NewHash(hash)
}

func (c *logged) add(path string, before, after plumbing.Hash) page.Ref {
	ref, err := page.ParsePath(path)
	if err != nil || before == after {
		return page.Ref{}
	}
	c.Changes = append(c.Changes, Change{Ref: ref, Blob: after, OldBlob: before})
	return ref
}

// linkRenames believes a rename only when the commit changed both pages.
func (c *logged) linkRenames(renames map[page.Ref]page.Ref) {
	if len(renames) == 0 {
		return
	}
	changes, oldBlobs := map[page.Ref]*Change{}, map[page.Ref]plumbing.Hash{}
	for i, change := range c.Changes {
		changes[change.Ref], oldBlobs[change.Ref] = &c.Changes[i], change.OldBlob
	}
	for i := range c.Changes {
		to := &c.Changes[i]
		from := changes[renames[to.Ref]]
		if from == nil || from == to || to.Blob.IsZero() || oldBlobs[from.Ref].IsZero() {
			continue
		}
		to.RenamedFrom, to.OldBlob = from.Ref, oldBlobs[from.Ref]
		if from.Blob.IsZero() {
			from.RenamedTo = to.Ref
		}
	}
}

// parseTrailers gives the client, and the old name of each renamed page.
func parseTrailers(body string) (client string, renames map[page.Ref]page.Ref) {
	renames = map[page.Ref]page.Ref{}
	for line := range strings.Lines(body) {
		if name, ok := strings.CutPrefix(line, "Ctx-Client: "); ok {
			client = oneLine(name, maxName)
		} else if paths, ok := strings.CutPrefix(line, "Ctx-Rename: "); ok {
			oldPath, newPath, _ := strings.Cut(strings.TrimSpace(paths), " ")
			from, fromErr := page.ParsePath(oldPath)
			if to, err := page.ParsePath(newPath); err == nil && fromErr == nil {
				renames[to] = from
			}
		}
	}
	return client, renames
}

func oneLine(text string, limit int) string {
	return invisible.OneLine(fmt.Sprintf("%.*s", limit, text))
}
