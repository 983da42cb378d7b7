package reading

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
)

// patience bounds each wait for git on behalf of a list.
const patience = 2 * time.Second

// branch is the code that the host's branch and work tree have changed. Git is
// asked only once there is an anchor to compare.
type branch struct {
	ws      *workspace.Workspace
	changed map[string]bool // files, and the folders above them
}

func (b *branch) touches(ctx context.Context, anchors []page.Anchor) bool {
	if len(anchors) > 0 && b.changed == nil {
		b.changed = map[string]bool{}
		for _, name := range changedFiles(ctx, b.ws) {
			for ; name != "." && !b.changed[name]; name = path.Dir(name) {
				b.changed[name] = true
			}
		}
	}
	return len(b.changed) > 0 && slices.ContainsFunc(anchors, func(a page.Anchor) bool {
		target, err := anchor.ParseTarget(a.Ref)
		return err == nil && b.changed[target.Path]
	})
}

// changedFiles compares the work tree with the point where the branch left the
// main line. It only improves an order, so a failure gives no files.
func changedFiles(ctx context.Context, ws *workspace.Workspace) []string {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	mainLines := []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}
	present, _ := ws.Host.Line(ctx, append([]string{"for-each-ref", "--format=%(refname)"}, mainLines...)...)
	base := "HEAD"
	if i := slices.IndexFunc(mainLines, func(ref string) bool { return slices.Contains(strings.Fields(present), ref) }); i >= 0 {
		base = mainLines[i]
	}
	names, _ := ws.Host.Line(ctx, "diff-index", "--name-only", "-z", "--merge-base", base, "--")
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 })
}
