package importer

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/page/document"
	"gitctx/plumbing/sys/cache"
	"gitctx/plumbing/sys/git"
)

// versionsExamined bounds the reading of one file's history.
const versionsExamined = 100

// checkout tells whether its files are newer than those that pages were made
// from. It goes by content and ancestry: a sibling branch has later dates too.
type checkout struct {
	place
	git     git.Runner
	head    string // "" outside git
	archive *archive
	own     ownImports
	blobs   map[string]map[string][]string // by commit and file, newest first
	digests map[string]string              // by blob
}

// ownImport is how a file stood when this clone last imported it. That orders
// versions which no commit has.
type ownImport struct {
	Digest, Head string
	Modified     time.Time
}

// ownImports is keyed by the file's absolute path. Losing it only makes import more cautious.
type ownImports map[string]ownImport

const ownImportsCache, ownImportsLayout = "imports", "1"

func openCheckout(ctx context.Context, from place, pages *archive) *checkout {
	c := &checkout{place: from, git: git.In(from.dir), archive: pages, own: ownImports{},
		blobs: map[string]map[string][]string{}, digests: map[string]string{}}
	if from.inGit {
		c.head, _ = c.git.Line(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	}
	text, _ := cache.ReadFile(pages.project.CachePath(ownImportsCache), ownImportsLayout)
	_ = json.Unmarshal([]byte(text), &c.own)
	return c
}

// remember notes the files whose pages are now up to date.
func (c *checkout) remember(documents []*incoming, files []File) {
	current := map[string]bool{}
	for _, f := range files {
		current[f.File] = f.Outcome != Skipped
	}
	for _, d := range documents {
		if current[d.file] {
			c.own[c.path(d)] = ownImport{d.Digest, c.head, c.modified(d)}
		}
	}
	data, _ := json.Marshal(c.own)
	cache.WriteFile(c.archive.project.CachePath(ownImportsCache), ownImportsLayout, data)
}

func (c *checkout) path(d *incoming) string { return filepath.Join(c.dir, filepath.FromSlash(d.file)) }

func (c *checkout) modified(d *incoming) time.Time {
	info, err := os.Stat(c.path(d))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// isNewer reports whether d came after the version that its page was made from.
func (c *checkout) isNewer(ctx context.Context, d *incoming) (bool, error) {
	before, pushed, err := c.archive.importsOf(ctx, d.earlier.page.Ref)
	if err != nil {
		return false, err
	}
	// Text that the page has left behind is newer only if the file has returned to it.
	if seen := arrivals(before, d.Digest); seen > 0 && arrivals(append([]string{d.Digest}, c.versions(ctx, c.head, d, "")...), d.Digest) <= seen {
		return false, nil
	}
	imported := d.earlier.fileDigest
	committed := c.versions(ctx, c.head, d, imported)
	own := c.own[c.path(d)]
	switch isOwn := own.Digest == imported; {
	case slices.Contains(committed, imported):
		return true, nil
	case len(committed) > 0:
		return isOwn && c.continues(ctx, own.Head) && !slices.Contains(c.versions(ctx, own.Head, d, d.Digest), d.Digest), nil
	case isOwn:
		return !c.modified(d).Before(own.Modified), nil
	}
	return c.modified(d).After(pushed) && c.modified(d).After(d.earlier.page.Updated), nil
}

// arrivals counts the times that a series of versions came to one.
func arrivals(versions []string, digest string) int {
	return len(slices.DeleteFunc(slices.Compact(slices.Clone(versions)), func(v string) bool { return v != digest }))
}

// continues reports whether HEAD follows a commit, or has replaced it as an amend or a rebase does.
func (c *checkout) continues(ctx context.Context, commit string) bool {
	if commit == "" || c.git.IsAncestor(ctx, commit, c.head) {
		return true
	}
	holders, err := c.git.Line(ctx, "for-each-ref", "--count=1", "--contains", commit, "refs/heads", "refs/remotes")
	return err == nil && holders == ""
}

// versions gives the digests that a file has had up to a commit, newest first, as far as until.
func (c *checkout) versions(ctx context.Context, commit string, d *incoming, until string) []string {
	if c.blobs[commit] == nil && commit != "" {
		c.blobs[commit] = c.listBlobs(ctx, commit)
	}
	var digests []string
	blobs := c.blobs[commit][d.file]
	for _, blob := range blobs[:min(len(blobs), versionsExamined)] {
		if _, known := c.digests[blob]; !known {
			data, _ := c.git.Run(ctx, "cat-file", "blob", blob)
			if c.digests[blob] = "unreadable"; len(data) > 0 {
				if version, err := document.Read(d.file, data); err == nil {
					c.digests[blob] = version.Digest
				}
			}
		}
		if digests = append(digests, c.digests[blob]); c.digests[blob] == until {
			break
		}
	}
	return digests
}

func (c *checkout) listBlobs(ctx context.Context, commit string) map[string][]string {
	fields, _ := c.git.List(ctx, "log", "-z", "--raw", "-c", "--root", "--no-abbrev", "--no-renames", "--full-history", "--topo-order",
		"--no-relative", "--no-show-signature", "--no-follow", "--format=", commit, "--", ".")
	prefix, _ := c.git.Line(ctx, "rev-parse", "--show-prefix")
	blobs := map[string][]string{}
	for ; len(fields) >= 2; fields = fields[2:] {
		// The new blob comes last before the status, for a merge too.
		if words := strings.Fields(fields[0]); len(words) > 2 && strings.Trim(words[len(words)-2], "0") != "" {
			file := strings.TrimPrefix(fields[1], prefix)
			blobs[file] = append(blobs[file], words[len(words)-2])
		}
	}
	return blobs
}
