package anchor

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"gitctx/plumbing/cachefile"
	"gitctx/plumbing/page"
	"gitctx/plumbing/worktree"
)

// cacheLimit is the number of verdicts past which those not in use are dropped.
const cacheLimit = 10_000

// cacheLayout changes with the form or the meaning of a record.
const cacheLayout = "3"

// cache keeps each verdict with the state of what it was drawn from: the
// anchor's files, HEAD if history was asked, and every uncommitted change if
// the code was looked for everywhere. It is a text file, a verdict a line,
// so that a hook can use one without decoding the rest.
type cache struct {
	tree    *tree
	path    string
	opened  time.Time
	records map[string]string
	stamps  map[string]string
	edits   func() string
	origins lineage
}

type record struct {
	Verdict
	Origin    string   // the path that the anchor names, if the code left it
	Roaming   bool     // any edit can change it
	Standing  standing // of the pinned commit, which bears on code that is not in its place
	Explained bool     // it names the commits that made it stale
	Basis     string   // the state that it was drawn from
}

func (r record) inPlace() bool {
	return !r.Roaming && (r.State == Fresh || r.State == Moved && r.Origin == "")
}

// Most verdicts are no more than a state and a place. Those are stored as plain
// fields, since `stale` reads thousands and JSON would take a fifth of its time.
func (r record) encode() string {
	if r.inPlace() {
		return fmt.Sprintf("%s\t%d\t%d\t%s\t%s\n", r.State, r.Start, r.End, r.Basis, r.Path)
	}
	data, _ := json.Marshal(r)
	return string(data) + "\n"
}

func decodeRecord(ref, line string) (r record, ok bool) {
	if strings.HasPrefix(line, "{") {
		var full record
		err := json.Unmarshal([]byte(line), &full)
		return full, err == nil
	}
	fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
	if len(fields) != 5 {
		return r, false
	}
	r.Ref, r.State, r.Basis, r.Path = ref, State(fields[0]), fields[3], fields[4]
	r.Start, _ = strconv.Atoi(fields[1])
	r.End, _ = strconv.Atoi(fields[2])
	return r, true
}

func openCache(ctx context.Context, path string, t *tree, origins lineage) *cache {
	c := &cache{tree: t, origins: origins, path: path, opened: time.Now(), records: map[string]string{}, stamps: map[string]string{}}
	c.edits = sync.OnceValue(func() string { return c.stampEdits(ctx) })
	lines, _ := cachefile.Read(c.path, cacheLayout)
	for line := range strings.Lines(lines) {
		key, value, _ := strings.Cut(line, " ")
		c.records[key] = value
	}
	return c
}

func cacheKey(a page.Anchor) string {
	key := digestOf([]byte(a.Ref + "\x00" + a.Commit + "\x00" + a.Fingerprint))
	return hex.EncodeToString(key[:])
}

func (c *cache) get(a page.Anchor, explained bool) (Verdict, bool) {
	r, ok := decodeRecord(a.Ref, c.records[cacheKey(a)])
	if !ok || explained && r.State.Stale() && !r.Explained {
		return Verdict{}, false
	}
	return r.Verdict, r.Basis == c.basis(r) && (r.inPlace() || r.Standing == c.origins[a.Commit].Standing)
}

func (c *cache) put(a page.Anchor, tr *trial, explained bool) {
	r := record{Verdict: tr.verdict, Standing: tr.standing, Explained: explained && tr.verdict.State.Stale()}
	// Only git can tell whether a file outside a sparse checkout has changed.
	r.Roaming = tr.roaming && (r.State != Moved || tr.target.Kind == Folder) || c.stamp(r.Path) == absent
	if tr.target.Path != r.Path {
		r.Origin = tr.target.Path
	}
	if r.Basis = c.basis(r); r.Path != "" && r.State != Unknown && !strings.Contains(r.Basis, unsettled) {
		c.records[cacheKey(a)] = r.encode()
	}
}

func (c *cache) basis(r record) string {
	basis := c.stamp(r.Path)
	if r.Origin != "" {
		basis += c.stamp(r.Origin)
	}
	if r.Roaming {
		go c.tree.head()
		basis += c.edits()
	}
	if r.Roaming || r.State != Fresh && r.State != Moved {
		basis += c.tree.head()
	}
	return basis
}

// unsettled is the stamp of a file so new that another write might not change its time.
const unsettled = "?"

const absent = "-"

func (c *cache) stamp(name string) string {
	if stamp, ok := c.stamps[name]; ok {
		return stamp
	}
	stamp := absent
	if info, err := os.Stat(filepath.Join(c.tree.dir, filepath.FromSlash(name))); err == nil {
		modified := info.ModTime().UnixNano()
		stamp = strconv.FormatInt(modified, 36) + "." + strconv.FormatInt(info.Size(), 36) + " "
		if !worktree.Settled(modified, c.opened) {
			stamp = unsettled
		}
	}
	c.stamps[name] = stamp
	return stamp
}

// stampEdits sums up how the working tree differs from HEAD.
func (c *cache) stampEdits(ctx context.Context) string {
	entries, err := c.tree.git.List(ctx, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
	if err != nil {
		return unsettled
	}
	var all []byte
	for _, entry := range entries {
		stamp := c.stamp(entry[min(len(entry), len("XY ")):])
		if stamp == unsettled {
			return unsettled
		}
		all = append(append(all, entry...), stamp...)
	}
	return fmt.Sprintf("%x ", digestOf(all))
}

func (c *cache) save(inUse []page.Anchor) {
	if len(c.records) > cacheLimit {
		kept := map[string]string{}
		for _, a := range inUse {
			if key := cacheKey(a); c.records[key] != "" {
				kept[key] = c.records[key]
			}
		}
		c.records = kept
	}
	var lines []byte
	for key, value := range c.records {
		lines = append(append(append(lines, key...), ' '), value...)
	}
	cachefile.Write(c.path, cacheLayout, lines)
}
