package hooks

import (
	"context"
	"fmt"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/background"
)

const (
	// gitHookPatience is how long git is kept waiting for a line that it can do without.
	gitHookPatience = 2 * time.Second
	// fetchInterval keeps a `git pull`, which runs several hooks, to one fetch.
	fetchInterval = 5 * time.Second
)

// RunGitHook does the work of the named git hook in the current folder, and
// returns the line to show, if any. It neither fails nor waits for the network.
func RunGitHook(ctx context.Context, name string) string {
	ctx, cancel := context.WithTimeout(ctx, gitHookPatience)
	defer cancel()
	line := make(chan string, 1)
	go func() {
		defer close(line)
		defer func() { _ = recover() }()
		if p, err := source.Open(".", layout.Caller{OneShot: true}); err == nil {
			line <- gitHook(name).run(ctx, p)
		}
	}()
	select {
	case text := <-line:
		return text
	case <-ctx.Done():
		return ""
	}
}

func (h gitHook) run(ctx context.Context, p *source.Project) string {
	switch h {
	case postCheckout, postMerge, postRewrite:
		background.StartEvery(p.Workspace, background.AddNew, fetchInterval)
	case postCommit:
		if stale, err := library.MadeStale(ctx, p.Workspace, p.Catalog); err == nil {
			return report.MadeStale(stale)
		}
	case prePush:
		if unpushed, err := teamsync.Unpushed(p); err == nil && len(unpushed) > 0 {
			return fmt.Sprintf("git-ctx: %d page(s) are not pushed; share them with `git ctx push`\n", len(unpushed))
		}
	}
	return ""
}
