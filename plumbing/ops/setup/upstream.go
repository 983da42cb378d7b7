package setup

import (
	"context"

	"gitctx/plumbing/ops/library"
)

// ChangedUpstream picks the files, named from the top of the work tree, that
// the branch's upstream has changed in commits fetched but not yet merged.
// Git refuses to pull while they are untracked or edited here.
func ChangedUpstream(ctx context.Context, l *library.Library, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	// It fails for a branch without an upstream, which has nothing to pull.
	names, _ := l.Host.Git.List(ctx, append([]string{"diff", "--name-only", "--no-renames", "-z", "HEAD...@{upstream}", "--"}, files...)...)
	return names
}
