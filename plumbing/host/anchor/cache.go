package anchor

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/lists"
)

// cacheLimit is the number of verdicts past which those not in use are dropped.
const cacheLimit = 10_000

// cacheLayout changes with the form or the meaning of a record.
const cacheLayout = "4"

// verdictCache keeps each verdict with the stamps of its files. One that rests on more,
// on history or on a search of other files, is dropped by a commit or an edit
// that bears on it. It is a text file, a verdict a line, so that a hook can use
// one without decoding the rest.
type verdictCache struct {
	tree    *tree
	path    string
	opened  time.Time
	records map[string]string
	stamps  map[string]string
	changed bool
	seen    struct {
		Head  string
		Edits map[string]string // how each file differed from it
	}
	// These bring seen up to date, and report whether they could.
	followHead, followEdits func() bool
	tracked                 func() ([]string, error) // in order
}

type record struct {
	Verdict
	Anchor    page.Anchor
	Roaming   bool // an edit to another file can change it
	Explained bool // it names the commits that made it stale
	Basis     string
}

// Most verdicts are no more than a state and a place. Those are stored as plain
// fields, since `stale` reads thousands and JSON would take a fifth of its time.
func (r record) plain() bool { return !r.Roaming && (r.State == Fresh || r.State == Moved) }

func (r record) encode() string {
	if r.plain() {
		return fmt.Sprintf("%s\t%d\t%d\t%s\t%s\n", r.State, r.Start, r.End, r.Basis, r.Path)
	}
	data, _ := json.Marshal(r)
	return string(data) + "\n"
}

func decodeRecord(line string) (r record) {
	if strings.HasPrefix(line, "{") {
		full := new(record)
		_ = json.Unmarshal([]byte(line), full)
		return *full
	}
	if fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t"); len(fields) == 5 {
		r.State, r.Basis, r.Path = State(fields[0]), fields[3], fields[4]
		r.Start, _ = strconv.Atoi(fields[1])
		r.End, _ = strconv.Atoi(fields[2])
	}
	return r
}

func openCache(ctx context.Context, path string, t *tree) *verdictCache {
	c := &verdictCache{tree: t, path: path, opened: time.Now(), records: map[string]string{}, stamps: map[string]string{}}
	content, _ := cache.ReadFile(path, cacheLayout+t.boundary())
	seen, lines, _ := strings.Cut(content, "\n")
	_ = json.Unmarshal([]byte(seen), &c.seen)
	for line := range strings.Lines(lines) {
		key, value, _ := strings.Cut(line, " ")
		c.records[key] = value
	}
	c.followHead = sync.OnceValue(func() bool {
		if c.seen.Head != t.head() && c.drop(ctx, t.moveFrom(ctx, c.seen.Head).touched) {
			c.seen.Head = t.head()
		}
		return c.seen.Head == t.head()
	})
	c.followEdits = sync.OnceValue(func() bool { return c.dropEdited(ctx) })
	c.tracked = sync.OnceValues(func() ([]string, error) { return t.git.List(ctx, "ls-files", "-z") })
	return c
}

func cacheKey(a page.Anchor) string {
	key := digestOf([]byte(a.Ref + "\x00" + a.Commit + "\x00" + a.Fingerprint))
	return hex.EncodeToString(key[:])
}

func (c *verdictCache) get(a page.Anchor, now standing, explained bool) (Verdict, bool) {
	key := cacheKey(a)
	r := decodeRecord(c.records[key])
	r.Ref = a.Ref
	return r.Verdict, r.Path != "" && r.Basis == c.basis(r.Verdict, now) &&
		(r.plain() || (r.Explained || !explained || !r.State.Stale()) && c.follows(r) && c.records[key] != "")
}

func (c *verdictCache) put(tr *trial, explained bool) {
	r := record{Verdict: tr.verdict, Anchor: tr.anchor, Explained: explained, Basis: c.basis(tr.verdict, tr.origin.Standing)}
	// Only git can tell whether a file outside a sparse checkout has changed.
	r.Roaming = tr.roaming && (r.State != Moved || tr.target.Kind == Folder) || c.stamp(r.Path) == absent
	if r.Path != "" && r.State != Unknown && !strings.Contains(r.Basis, unsettled) && (r.plain() || c.follows(r)) {
		c.records[cacheKey(tr.anchor)], c.changed = r.encode(), true
	}
}

func (c *verdictCache) follows(r record) bool {
	return c.followHead() && (!r.Roaming || c.followEdits())
}

// dropEdited follows the files that differ from HEAD, or did the last time.
func (c *verdictCache) dropEdited(ctx context.Context) bool {
	entries, err := c.tree.git.List(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
	now, names := map[string]string{}, []string{}
	for _, entry := range entries {
		name := entry[min(len(entry), len("XY ")):]
		if now[name] = entry[:len(entry)-len(name)] + c.stamp(name); now[name] != c.seen.Edits[name] || c.stamp(name) == unsettled {
			names = append(names, name)
		}
	}
	for name := range c.seen.Edits {
		if now[name] == "" {
			names = append(names, name)
		}
	}
	if err != nil || len(names) > 0 && !c.drop(ctx, EditedFiles(names)) {
		return false
	}
	c.seen.Edits = now
	return true
}

// drop forgets the verdicts that a change to these files bears on: those about
// one of them, and those whose code may have turned up in one. Nil is any file.
func (c *verdictCache) drop(ctx context.Context, files Edited) bool {
	lost := finder{}
	for key, line := range c.records {
		r := decodeRecord(line)
		if r.plain() || ctx.Err() != nil {
			continue
		}
		switch tr := newTrial(r.Anchor); {
		case files == nil, files[r.Path], files[tr.target.Path], tr.target.Kind == Folder && (r.State == Gone || r.State == Unmerged) && len(files) > 0:
			delete(c.records, key)
		case r.Roaming && tr.target.Kind != Folder:
			lost.add(tr)
		}
	}
	c.changed = true
	return ctx.Err() == nil && lost.search(ctx, c.tree, slices.Collect(maps.Keys(files)), func(tr *trial, s *codeFile) error {
		if tr.target.Kind == Symbol || len(tr.print.copiesIn(s)) > 0 {
			delete(c.records, cacheKey(tr.anchor))
		}
		return nil
	}) == nil
}

// Stamps of a file that is missing, and of one so new that another write might not change its time.
const absent, unsettled = "-", "?"

// basis is the code's file and, unless the code is in its place, the file that
// the anchor names and the standing of the pinned commit.
func (c *verdictCache) basis(v Verdict, pinned standing) string {
	code := c.stamp(v.Path)
	if strings.HasSuffix(v.Ref, "/") {
		code += c.stampMembers(v.Path)
	}
	if v.State == Fresh {
		return code
	}
	named, _ := ParseTarget(v.Ref)
	return code + c.stamp(named.Path) + string(pinned)
}

// stampMembers covers a folder's tracked files, since git can miss an edit that keeps size and time.
func (c *verdictCache) stampMembers(dir string) string {
	names, err := c.tracked()
	prefix := strings.TrimPrefix(dir+"/", "./")
	first, _ := slices.BinarySearch(names, prefix)
	var stamps []byte
	for _, name := range names[first:] {
		if !strings.HasPrefix(name, prefix) {
			break
		}
		stamps = append(stamps, c.stamp(name)...)
	}
	if err != nil || bytes.Contains(stamps, []byte(unsettled)) {
		return unsettled
	}
	return fmt.Sprintf("%x ", digestOf(stamps))
}

func (c *verdictCache) stamp(name string) string {
	if c.stamps[name] == "" {
		c.stamps[name] = stampFile(filepath.Join(c.tree.dir, filepath.FromSlash(name)), c.opened)
	}
	return c.stamps[name]
}

func (c *verdictCache) save(inUse []page.Anchor) {
	if !c.changed {
		return
	}
	if len(c.records) > cacheLimit {
		used := lists.Set(lists.Map(inUse, cacheKey))
		maps.DeleteFunc(c.records, func(key, _ string) bool { return !used[key] })
	}
	lines, _ := json.Marshal(c.seen)
	lines = append(lines, '\n')
	for key, value := range c.records {
		lines = append(append(append(lines, key...), ' '), value...)
	}
	cache.WriteFile(c.path, cacheLayout+c.tree.boundary(), lines)
}
