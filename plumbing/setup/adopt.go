package setup

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/background"
	"gitctx/plumbing/fault"
	"gitctx/plumbing/page"
	"gitctx/plumbing/project"
	"gitctx/plumbing/remote"
	"gitctx/plumbing/store"
	"gitctx/plumbing/teamsync"
	"gitctx/plumbing/workspace"
)

// earlierState is the state.json of a folder that has no ledger: Contexo's, or
// ours after the store's repository was lost.
type earlierState struct {
	PageCommits map[string]string `json:"page_shas"`
	Removals    []string          `json:"pending_removals"`
	// ours means that a page which the server has since deleted may go here too.
	// Contexo kept such pages, and so do we.
	ours bool
}

func readEarlierState(ws *workspace.Workspace, ours bool) earlierState {
	state := earlierState{ours: ours}
	if data, err := os.ReadFile(ws.StatePath()); err != nil || json.Unmarshal(data, &state) != nil {
		return earlierState{}
	}
	return state
}

// recoverBases starts the ledger from the state, so that a page which is merely
// edited, or merely behind, is no conflict. A commit that the server lacks tells nothing.
func (state earlierState) recoverBases(ctx context.Context, p *project.Project) error {
	byCommit := map[plumbing.Hash][]page.Ref{}
	for path, commit := range state.PageCommits {
		if ref, err := page.ParsePath(path); err == nil && plumbing.IsHash(commit) && (p.HasFile(ref) || slices.Contains(state.Removals, path)) {
			hash := plumbing.NewHash(commit)
			byCommit[hash] = append(byCommit[hash], ref)
		}
	}
	if len(byCommit) == 0 {
		return nil
	}
	server, err := p.Server(ctx)
	if err != nil {
		return err
	}
	tip, err := server.Fetch(ctx)
	if err != nil || tip.IsZero() {
		return err
	}
	_, err = p.UpdateFilesOnly(ctx, func(tx *store.Tx) error {
		current, err := tx.Pages(tip)
		if err != nil || !tx.ID.IsZero() {
			return err
		}
		for commit, refs := range byCommit {
			pages, err := tx.Pages(commit)
			if err != nil {
				continue
			}
			for _, ref := range refs {
				base, err := pages.Blob(ref)
				if theirs, _ := current.Blob(ref); err == nil && !base.IsZero() && (state.ours || !theirs.IsZero()) {
					tx.Entries[ref] = store.Entry{Base: base, Removed: !p.HasFile(ref)}
				}
			}
		}
		return nil
	})
	return err
}

// Rebuilt is a store that was made again from the server.
type Rebuilt struct {
	// SetAside is where the damaged repository is now; empty if there was none.
	SetAside  string     `json:"set_aside,omitempty"`
	Conflicts []page.Ref `json:"conflicts"`
}

// Rebuild replaces the store's repository, and changes no page file.
func Rebuild(ctx context.Context, ws *workspace.Workspace, caller workspace.Caller) (*Rebuilt, error) {
	config, ok := Configured(ctx, ws)
	if !ok {
		return nil, fault.New(fault.Failed, "run `git ctx init`", "%w", workspace.ErrNotInitialized)
	}
	if _, _, err := remote.Probe(ctx, ws, config, caller.Attendance); err != nil {
		return nil, err
	}
	background.Wait(ctx, ws)
	state, rebuilt := readEarlierState(ws, true), &Rebuilt{}
	if _, err := os.Lstat(ws.GitDir()); err == nil {
		rebuilt.SetAside = ws.GitDir() + "-damaged-" + time.Now().UTC().Format("20060102-150405.000")
		if err := os.Rename(ws.GitDir(), rebuilt.SetAside); err != nil {
			return nil, err
		}
	}
	if err := store.Create(ctx, ws); err != nil {
		return nil, err
	}
	p := project.New(ws, caller)
	if rebuilt.SetAside != "" {
		p.Store.SalvageUndo(ctx, rebuilt.SetAside)
	}
	if err := state.recoverBases(ctx, p); err != nil {
		return nil, err
	}
	server, err := p.Server(ctx)
	if err != nil {
		return nil, err
	}
	compared, err := teamsync.Adopt(ctx, p, server)
	if err != nil {
		return nil, err
	}
	rebuilt.Conflicts = compared.Conflicts
	return rebuilt, nil
}

// Configured gives the settings of an earlier init, also when the store's
// repository is gone.
func Configured(ctx context.Context, ws *workspace.Workspace) (workspace.Config, bool) {
	config, err := ws.CurrentConfig()
	switch {
	case err != nil:
		return config, false
	case hasRepository(ws):
		return config, true
	case isCommitted(ctx, ws):
		// Whoever wrote the code must not choose where pages go.
		return config, false
	case config.Remote != "":
		return config, true
	}
	embedded, err := remote.EmbeddedDir(ctx, ws)
	return config, err == nil && exists(embedded)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
