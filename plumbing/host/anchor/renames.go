package anchor

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/cache"
)

// How far back renames are looked for: by a hook, and by someone who waits for the answer.
// What was found is kept, and extended as HEAD moves.
const RecentCommits, ManyCommits = 30, 2000

const renamesLayout = "1"

// formerNames gives the paths that the places, or the files in them, have had.
func (t *tree) formerNames(ctx context.Context, h *host.Host, places []string, commits int) (former []string) {
	pairs := t.committedRenames(ctx, h, commits)
	if commits > RecentCommits {
		staged, _ := t.listRenames(ctx, "diff-index", "HEAD")
		pairs = append(staged, pairs...)
	}
	if len(pairs) == 0 {
		return nil
	}
	known := map[string]bool{}
	for found := -1; found < len(former); {
		found = len(former)
		for pair := range slices.Chunk(pairs, 2) {
			if old, now := pair[0], pair[1]; !known[old] && (known[now] || slices.ContainsFunc(places, func(place string) bool { return Within(now, place) })) {
				known[old], former = true, append(former, old)
			}
		}
	}
	return former
}

// committedRenames gives old and new paths by turns, the latest first.
func (t *tree) committedRenames(ctx context.Context, h *host.Host, commits int) []string {
	file, head := cachePath(h, "renames"), t.head()
	if head == "" {
		return nil
	}
	var pairs []string
	span, depth := head, commits
	if text, ok := cache.ReadFile(file, renamesLayout); ok {
		fields := strings.Split(text, "\x00")
		if reached, _ := strconv.Atoi(fields[1]); reached >= commits {
			if pairs = fields[2:]; fields[0] == head {
				return pairs
			}
			span, depth = fields[0]+".."+head, reached
		}
	}
	more, err := t.listRenames(ctx, "log", "--format=", "--no-show-signature", "--no-follow", "--ignore-missing", "--max-count="+strconv.Itoa(commits), span)
	if err != nil {
		return pairs
	}
	if span != head && commits < depth && t.isLongerThan(ctx, span, commits) {
		depth = commits // there is a gap, which the next thorough look fills
	}
	pairs = append(more, pairs...)
	cache.WriteFile(file, renamesLayout, []byte(strings.Join(append([]string{head, strconv.Itoa(depth)}, pairs...), "\x00")))
	return pairs
}

func (t *tree) isLongerThan(ctx context.Context, span string, commits int) bool {
	beyond, err := t.git.Line(ctx, "rev-list", "--max-count=1", "--skip="+strconv.Itoa(commits), span, "--")
	return err != nil || beyond != ""
}

// listRenames settles for exact ones where a partial clone lacks the content to compare.
func (t *tree) listRenames(ctx context.Context, command ...string) (pairs []string, err error) {
	var fields []string
	for _, likeness := range [...]string{"-M", "-M100%"} {
		if fields, err = t.git.List(ctx, slices.Concat(command[:1], []string{likeness, "-z", "--name-status", "--diff-filter=R"}, command[1:], []string{"--"})...); err == nil {
			break
		}
	}
	for ; len(fields) >= 3; fields = fields[3:] {
		pairs = append(pairs, fields[1], fields[2])
	}
	return pairs, err
}
