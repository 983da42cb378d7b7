package setup

import (
	"context"
	"io/fs"
	"os"

	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
)

// Result is a project whose remote has just been set.
type Result struct {
	Project *source.Project
	Choice  *Choice
	// Pulled is the first pull; after [SetRemote], only the comparison.
	Pulled *teamsync.Pulled
	// WroteTeamFile means that .contexo.toml changed, and should be committed.
	WroteTeamFile bool
	// Adopted counts the pages of a .contexo that was there before the store.
	Adopted int
}

// Init creates or completes the store, and pulls. Pages that are already in
// .contexo stay, so it is safe to repeat.
func Init(ctx context.Context, ws *layout.Workspace, caller layout.Caller, choice *Choice) (*Result, error) {
	// It would make us write elsewhere, or into the code.
	if choice.Basis != Kept && exists(ws.Dir) && ws.IsCommitted(ctx, "") {
		return nil, ws.CommittedError()
	}
	if err := reach(ctx, ws, caller, choice); err != nil {
		return nil, err
	}
	if err := exclude(ws); err != nil {
		return nil, err
	}
	if err := source.New(ws, caller).Revive(ctx); err != nil {
		return nil, err
	}
	var earlier earlierState
	var found int
	if !ws.HasStore() {
		_, ours := Configured(ctx, ws)
		earlier, found = readEarlierState(ws, ours), countPages(ws)
	}
	// The configuration comes before the repository, which is what marks it as ours.
	result, err := record(ctx, ws, caller, choice)
	if err == nil {
		err = store.Create(ctx, ws)
	}
	if err == nil {
		err = earlier.recoverBases(ctx, result.Project)
	}
	if err == nil && found > 0 {
		err = teamsync.RecoverProposals(ctx, result.Project)
	}
	if err != nil {
		return nil, err
	}
	result.Adopted = found
	result.Pulled, err = teamsync.Pull(ctx, result.Project, false)
	return result, err
}

// SetRemote changes the server. It sends nothing, and changes no page file.
func SetRemote(ctx context.Context, p *source.Project, options Options) (*Result, error) {
	choice, err := Choose(ctx, p.Workspace, p.Caller, options)
	if err != nil {
		return nil, err
	}
	if err := reach(ctx, p.Workspace, p.Caller, choice); err != nil {
		return nil, err
	}
	result, err := record(ctx, p.Workspace, p.Caller, choice)
	if err != nil {
		return nil, err
	}
	server, err := p.Server(ctx)
	if err == nil {
		result.Pulled, err = teamsync.Adopt(ctx, p, server)
	}
	return result, err
}

func countPages(ws *layout.Workspace) (count int) {
	for _, kind := range page.Types {
		names, _ := fs.Glob(os.DirFS(ws.Dir), kind.Dir()+"/*.md")
		count += len(names)
	}
	return count
}

// reach makes sure of a new server before anything records it.
func reach(ctx context.Context, ws *layout.Workspace, caller layout.Caller, choice *Choice) error {
	switch {
	case choice.Server.Embedded:
		return remote.CreateEmbedded(ctx, ws)
	case choice.Basis == Kept || choice.Basis == FromOrigin:
		return nil
	}
	_, _, err := remote.Probe(ctx, ws, choice.config, caller.Attendance)
	if err != nil && remote.Failed(err, remote.Unreachable) {
		return fault.New(fault.Failed, "check the address and the network, or work alone for now with `git ctx init --local`", "%w", err)
	}
	return err
}

func record(ctx context.Context, ws *layout.Workspace, caller layout.Caller, choice *Choice) (*Result, error) {
	if err := ws.SaveConfig(choice.config); err != nil {
		return nil, err
	}
	result := &Result{Project: source.New(ws, caller), Choice: choice}
	if !choice.share {
		return result, nil
	}
	var err error
	result.WroteTeamFile, err = shareChoice(ctx, ws, choice)
	return result, err
}

// Configured gives the settings of an earlier init, also when the store's
// repository is gone.
func Configured(ctx context.Context, ws *layout.Workspace) (layout.Config, bool) {
	config, err := ws.CurrentConfig()
	switch {
	case err != nil:
		return config, false
	case ws.HasStore():
		return config, true
	case ws.IsCommitted(ctx, ""):
		// Whoever wrote the code must not choose where pages go.
		return config, false
	case config.Remote != "":
		return config, true
	}
	return config, exists(remote.EmbeddedDir(ws))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
