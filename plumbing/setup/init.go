package setup

import (
	"context"
	"os"

	"gitctx/plumbing/fault"
	"gitctx/plumbing/project"
	"gitctx/plumbing/remote"
	"gitctx/plumbing/store"
	"gitctx/plumbing/teamsync"
	"gitctx/plumbing/workspace"
)

// Result is a project whose remote has just been set.
type Result struct {
	Project *project.Project
	// Pulled is the first pull; after [SetRemote], only the comparison.
	Pulled *teamsync.Pulled
	// WroteTeamFile means that .contexo.toml changed, and should be committed.
	WroteTeamFile bool
}

// Init creates or completes the store, and pulls. Pages that are already in
// .contexo stay, so it is safe to repeat.
func Init(ctx context.Context, ws *workspace.Workspace, caller workspace.Caller, choice *Choice) (*Result, error) {
	if err := checkFolder(ctx, ws, choice); err != nil {
		return nil, err
	}
	if err := reach(ctx, ws, caller, choice); err != nil {
		return nil, err
	}
	if err := exclude(ctx, ws); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(ws.Dir, 0o755); err != nil {
		return nil, err
	}
	// The configuration comes before the repository, which is what marks it as ours.
	result, err := record(ctx, ws, caller, choice)
	if err == nil {
		err = store.Create(ctx, ws)
	}
	if err != nil {
		return nil, err
	}
	result.Pulled, err = teamsync.Pull(ctx, result.Project, false)
	return result, err
}

// SetRemote changes the server. It sends nothing, and changes no page file.
func SetRemote(ctx context.Context, p *project.Project, options Options) (*Result, error) {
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

// checkFolder refuses a .contexo that would make us write elsewhere, or into the code.
func checkFolder(ctx context.Context, ws *workspace.Workspace, choice *Choice) error {
	if _, err := os.Lstat(ws.Dir); err != nil || choice.Basis == Kept {
		return nil
	}
	if tracked, _ := ws.Host.Line(ctx, "ls-files", "--", workspace.DirName); tracked != "" {
		return fault.New(fault.Failed, "check what it holds, then stop tracking it: `git rm -r --cached "+workspace.DirName+"`",
			"%s is committed to this repository", workspace.DirName)
	}
	return nil
}

// reach makes sure of a new server before anything records it.
func reach(ctx context.Context, ws *workspace.Workspace, caller workspace.Caller, choice *Choice) error {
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

func record(ctx context.Context, ws *workspace.Workspace, caller workspace.Caller, choice *Choice) (*Result, error) {
	if err := ws.SaveConfig(choice.config); err != nil {
		return nil, err
	}
	result := &Result{Project: project.New(ws, caller)}
	if !choice.share {
		return result, nil
	}
	team, err := ws.Team()
	if err != nil {
		return nil, err
	}
	host, err := ws.Settings(ctx)
	if err != nil {
		return nil, err
	}
	// Every clone has an origin; other names are this clone's own.
	address := choice.Server.URL
	if choice.config.Remote == "origin" && hasRemote(host, "origin") {
		address = "origin"
	}
	if team.Remote == address && team.Ref == choice.config.Ref {
		return result, nil
	}
	team.Remote, team.Ref, result.WroteTeamFile = address, choice.config.Ref, true
	return result, ws.SaveTeam(team)
}
