package library

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/source/layout"
)

// patience bounds each wait for git on behalf of a list.
const patience = 2 * time.Second

// branch is the code that the host's branch and work tree have changed. Git
// works that out while the pages load, and is waited for only if one has an anchor.
type branch struct {
	changed func() anchor.Edited
	stop    func()
}

func lookAtBranch(ctx context.Context, ws *layout.Workspace) branch {
	ctx, stop := context.WithTimeout(ctx, patience)
	changed := sync.OnceValue(func() anchor.Edited { return anchor.EditedFiles(changedFiles(ctx, ws)) })
	go changed()
	return branch{changed: changed, stop: stop}
}

func (b branch) touches(s *catalog.Standing) bool {
	if len(b.changed()) == 0 {
		return false
	}
	for a := range s.Anchors() {
		if b.changed().Touches(a) {
			return true
		}
	}
	return false
}

// changedFiles compares the work tree with the point where the branch left the
// main line. It only improves an order, so a failure gives no files.
func changedFiles(ctx context.Context, ws *layout.Workspace) []string {
	mainLines := []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}
	present, _ := ws.Host.Line(ctx, append([]string{"for-each-ref", "--format=%(refname)"}, mainLines...)...)
	base := "HEAD"
	if i := slices.IndexFunc(mainLines, func(ref string) bool { return slices.Contains(strings.Fields(present), ref) }); i >= 0 {
		base = mainLines[i]
	}
	names, _ := ws.Host.List(ctx, "diff-index", "--name-only", "-z", "--merge-base", base, "--")
	return names
}
