package anchor

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/invisible"
)

const (
	tipsExamined  = 3
	filesExamined = 200

	// abandonedAfter is how long a branch rests before it counts as deleted.
	abandonedAfter = 90 * 24 * time.Hour
)

// branch is a local or a remote-tracking branch.
type branch struct {
	name, tip string
	live      bool // it has recent commits, and its upstream was not deleted
}

type branches []branch

// listBranches gives the oldest tip first.
func (t *tree) listBranches(ctx context.Context, filter ...string) branches {
	out, _ := t.git.Line(ctx, slices.Concat([]string{"for-each-ref", "--sort=committerdate",
		"--format=%(refname:lstrip=2) %(objectname) %(committerdate:unix) %(upstream:trackshort)%(upstream)"}, filter, []string{"refs/heads", "refs/remotes"})...)
	var all branches
	for line := range strings.Lines(out) {
		if fields := strings.Fields(line); len(fields) >= 3 && !strings.HasSuffix(fields[0], "/HEAD") {
			seconds, _ := strconv.ParseInt(fields[2], 10, 64)
			upstreamGone := len(fields) > 3 && strings.HasPrefix(fields[3], "refs/")
			all = append(all, branch{invisible.Remove(fields[0]), fields[1], !upstreamGone && time.Since(time.Unix(seconds, 0)) < abandonedAfter})
		}
	}
	return all
}

func (all branches) hasAll(tips []string) bool {
	return !slices.ContainsFunc(tips, func(tip string) bool {
		return !slices.ContainsFunc(all, func(b branch) bool { return b.live && b.tip == tip })
	})
}

func (all branches) mainLine() branch {
	for _, name := range [...]string{"origin/main", "origin/master", "main", "master"} {
		if i := slices.IndexFunc(all, func(b branch) bool { return b.name == name }); i >= 0 {
			return all[i]
		}
	}
	return branch{}
}

// examine finds the standing of a commit that is no ancestor of HEAD. A rebase or
// a squash leaves no link to it, but HEAD's history then repeats most of the
// lines that its branch had changed, by then or by its end.
func (t *tree) examine(ctx context.Context, commit string) origin {
	o, tips := origin{Standing: apart}, []string{commit}
	holders := t.listBranches(ctx, "--contains", commit)
	for _, b := range holders[:min(len(holders), tipsExamined)] {
		tips = lists.AppendNew(tips, b.tip)
		if o.Branch = cmp.Or(o.Branch, b.name); b.live {
			o.Tips = append(o.Tips, b.tip)
		}
	}
	for _, tip := range tips {
		base, _ := t.git.Line(ctx, "merge-base", tip, t.head())
		files, err := t.git.List(ctx, "diff-tree", "-r", "-z", "--name-only", base, tip)
		if err != nil || len(files) == 0 {
			return origin{Standing: unclear, Branch: o.Branch}
		}
		files = files[:min(len(files), filesExamined)]
		o.Files = append(o.Files, files...)
		switch repeated, touched := t.repeated(ctx, base, tip, files); {
		case repeated:
			o.Standing = copied
			return o
		case touched && len(o.Tips) == 0:
			// A branch that is over may have been rewritten before its squash.
			o.Standing = unclear
		}
	}
	return o
}

// repeated reports whether HEAD's commits since base make most of the changes
// that lead from base to tip, and whether they at least touch most of the files.
func (t *tree) repeated(ctx context.Context, base, tip string, files []string) (repeated, touched bool) {
	since := []string{"log", "--no-merges", "--full-history", "--no-follow", "--no-show-signature", "--no-renames", "--format=", base + ".." + t.head()}
	names, _ := t.git.List(ctx, slices.Concat(since, []string{"-z", "--name-only", "--"}, files)...)
	if slices.Sort(names); len(names) == 0 {
		return false, false
	}
	touched = 2*len(slices.Compact(names)) > len(files)
	theirs, err := t.changedLines(ctx, []string{"diff-tree", base, tip}, files)
	ours, oursErr := t.changedLines(ctx, since, files)
	if err != nil || oursErr != nil || len(theirs) == 0 {
		return touched, touched // binary files, or a partial clone: there are no lines to go by
	}
	common := 0
	for line := range theirs {
		if ours[line] {
			common++
		}
	}
	return 2*common > len(theirs), touched
}

// changedLines digests each line that a command's patches add or remove, with its file.
func (t *tree) changedLines(ctx context.Context, command, files []string) (map[digest]bool, error) {
	lines := map[digest]bool{}
	patch := []string{"--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-prefix", "--"}
	return lines, t.git.Stream(ctx, func(out io.Reader) error {
		scanner := bufio.NewScanner(out)
		scanner.Buffer(nil, maxFileSize)
		var file []byte
		for inHunk := false; scanner.Scan(); {
			switch line := scanner.Bytes(); {
			case bytes.HasPrefix(line, []byte("diff ")):
				file, inHunk = bytes.Clone(line), false
			case bytes.HasPrefix(line, []byte("@@")):
				inHunk = true
			case inHunk && len(line) > 0 && (line[0] == '+' || line[0] == '-'):
				if dense := slices.DeleteFunc(line, isSpace); len(dense) > 1 {
					lines[digestOf(slices.Concat(file, dense))] = true
				}
			}
		}
		return scanner.Err()
	}, slices.Concat(command, patch, files)...)
}
