package remote

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// ErrSHA256 is a server that cannot hold our commits.
var ErrSHA256 = errors.New("uses SHA-256, and pages need a SHA-1 remote")

// Probe asks a server for its tip from the host repository, so that it needs no store.
func Probe(ctx context.Context, at *layout.Layout, config layout.Config, attendance git.Attendance) (Info, plumbing.Hash, error) {
	r, err := Open(ctx, at, nil, config, attendance)
	if err != nil {
		return Info{}, plumbing.ZeroHash, err
	}
	// An empty repository shows its hash function only in the protocol's greeting.
	trace, err := os.CreateTemp("", "git-ctx-probe-")
	if err != nil {
		return r.Info, plumbing.ZeroHash, err
	}
	_ = trace.Close()
	defer func() { _ = os.Remove(trace.Name()) }()
	host, _ := at.Git.Settings(ctx)
	given := slices.DeleteFunc(slices.Clone(host), func(s git.Setting) bool { return s.Scope != "command" })
	r.git = at.Git.WithSettings(append(given, r.settings...)).WithEnv("GIT_TRACE_PACKET=" + trace.Name())
	tip, err := r.Tip(ctx)
	if said, _ := os.ReadFile(trace.Name()); bytes.Contains(said, []byte(" object-format=sha256")) {
		return r.Info, plumbing.ZeroHash, fault.New(fault.Failed,
			"make a repository for the pages (`git init --bare --object-format=sha1 PATH`, or on your git host), and name it: `git ctx init --remote URL`",
			"%s %w", r.readFrom(), ErrSHA256)
	}
	return r.Info, tip, err
}
