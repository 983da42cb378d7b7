package anchor

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// longestMove is the number of commits past which starting afresh is cheaper.
const longestMove = 1000

// move is what lies between an earlier HEAD and this one. The zero value is a
// move that could not be followed, which may have changed anything.
type move struct {
	commits map[string]bool // gained or lost, by their first digits
	touched Edited          // by any of them
	undone  Edited          // by those that were lost
}

func (t *tree) moveFrom(ctx context.Context, earlier string) move {
	if known, ok := t.moves[earlier]; ok || earlier == "" {
		return known
	}
	fields, err := t.git.List(ctx, "log", "-z", "--left-right", "--format=%x01%m%H", "--name-only", "--no-renames", "--no-show-signature",
		"--diff-merges=first-parent", "--max-count="+strconv.Itoa(longestMove), earlier+"..."+t.head(), "--")
	var touched, undone []string
	commits, lost := map[string]bool{}, false
	for _, field := range fields {
		field = strings.TrimPrefix(field, "\n")
		if commit, ok := strings.CutPrefix(field, "\x01"); ok && len(commit) > shortestHash {
			lost, commits[commit[1:][:shortestHash]] = commit[0] == '<', true
		} else if touched = append(touched, field); lost {
			undone = append(undone, field)
		}
	}
	if err != nil || len(commits) >= longestMove-1 {
		return move{}
	}
	t.moves[earlier] = move{commits, EditedFiles(touched), EditedFiles(undone)}
	return t.moves[earlier]
}

// unsettles reports whether the move may have changed a commit's standing.
func (m move) unsettles(commit string, o origin) bool {
	files := m.touched
	if o.Standing == copied {
		files = m.undone
	}
	return m.commits == nil || m.commits[commit[:shortestHash]] || slices.ContainsFunc(o.Files, func(name string) bool { return files[name] })
}
