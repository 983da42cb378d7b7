package setup

import (
	"context"
	"io/fs"
	"os"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
)

// Result is a project whose remote has just been set.
type Result struct {
	Choice *Choice
	// Pulled is the first pull; after [SetRemote], only the comparison.
	Pulled *teamsync.Pulled
	// WroteTeamFile means that .contexo.toml changed, and should be committed.
	WroteTeamFile bool
	// Adopted counts the pages of a .contexo that was there before the store.
	Adopted int
}

// Init creates or completes the store, and pulls. Pages that are already in
// .contexo stay, so it is safe to repeat.
func Init(ctx context.Context, l *library.Library, choice *Choice) (*Result, error) {
	// It would make us write elsewhere, or into the code.
	if choice.Basis != Kept && files.Exists(l.Home.Dir) && l.Home.IsCommitted(ctx, "") {
		return nil, l.Home.CommittedError()
	}
	if err := reach(ctx, l, choice); err != nil {
		return nil, err
	}
	if err := exclude(l); err != nil {
		return nil, err
	}
	if err := l.Home.Revive(ctx); err != nil {
		return nil, err
	}
	var earlier earlierState
	var found int
	if !l.Home.HasStore() {
		_, ours := Configured(ctx, l)
		earlier, found = readEarlierState(l, ours), countPages(l)
	}
	// The configuration comes before the repository, which is what marks it as ours.
	result, err := record(ctx, l, choice)
	if err == nil {
		err = store.Create(ctx, l.Home.Layout)
	}
	if err == nil {
		err = earlier.recoverBases(ctx, l.Home)
	}
	if err == nil && found > 0 {
		err = teamsync.RecoverProposals(ctx, l.Home)
	}
	if err != nil {
		return nil, err
	}
	result.Adopted = found
	// With the store there, a linked work tree can be told where the pages are.
	_, _ = host.Find(l.Host.Root)
	result.Pulled, err = teamsync.Pull(ctx, l.Home, false)
	return result, err
}

// SetRemote changes the server. It sends nothing, and changes no page file.
func SetRemote(ctx context.Context, l *library.Library, options Options) (*Result, error) {
	choice, err := Choose(ctx, l, options)
	if err != nil {
		return nil, err
	}
	if err := reach(ctx, l, choice); err != nil {
		return nil, err
	}
	result, err := record(ctx, l, choice)
	if err != nil {
		return nil, err
	}
	result.Pulled, err = teamsync.Adopt(ctx, l.Home)
	return result, err
}

func countPages(l *library.Library) (count int) {
	for _, kind := range page.Types {
		names, _ := fs.Glob(os.DirFS(l.Home.Dir), kind.Dir()+"/*.md")
		count += len(names)
	}
	return count
}

// reach makes sure of a new server before anything records it.
func reach(ctx context.Context, l *library.Library, choice *Choice) error {
	switch {
	case choice.Server.Embedded:
		return remote.CreateEmbedded(ctx, l.Home.Layout)
	case choice.Basis == Kept || choice.Basis == FromOrigin:
		return nil
	}
	_, _, err := remote.Probe(ctx, l.Home.Layout, choice.config, l.Home.Caller.Attendance)
	if err != nil && remote.Failed(err, remote.Unreachable) {
		return fault.New(fault.Failed, "check the address and the network, or work alone for now with `git ctx init --local`", "%w", err)
	}
	return err
}

func record(ctx context.Context, l *library.Library, choice *Choice) (*Result, error) {
	if err := l.Home.SaveConfig(choice.config); err != nil {
		return nil, err
	}
	result := &Result{Choice: choice}
	if !choice.share {
		return result, nil
	}
	var err error
	result.WroteTeamFile, err = shareChoice(ctx, l, choice)
	return result, err
}

// Configured gives the settings of an earlier init, also when the store's
// repository is gone.
func Configured(ctx context.Context, l *library.Library) (layout.Config, bool) {
	config, err := l.Home.CurrentConfig()
	switch {
	case err != nil:
		return config, false
	case l.Home.HasStore():
		return config, true
	case l.Home.IsCommitted(ctx, ""):
		// Whoever wrote the code must not choose where pages go.
		return config, false
	case config.Remote != "":
		return config, true
	}
	return config, files.Exists(l.Home.EmbeddedDir())
}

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
