package hooks

import (
	"context"
	"fmt"
	"time"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/report"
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
		if l := library.OpenForHook(".", name); l != nil {
			text, err := gitHook(name).run(ctx, l)
			l.Host.Errors().Record(name, err)
			line <- text
		}
	}()
	select {
	case text := <-line:
		return text
	case <-ctx.Done():
		return ""
	}
}

func (h gitHook) run(ctx context.Context, l *library.Library) (string, error) {
	switch h {
	case postCheckout, postMerge, postRewrite:
		l.Home.Jobs().StartEvery(background.AddNew, fetchInterval)
	case postCommit:
		stale, err := l.MadeStale(ctx)
		return report.MadeStale(stale), err
	case prePush:
		unpushed, err := teamsync.Unpushed(l.Home)
		if len(unpushed) > 0 {
			return fmt.Sprintf("git-ctx: %d page(s) are not pushed; share them with `git ctx push`\n", len(unpushed)), err
		}
		return "", err
	}
	return "", nil
}
