package setup

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/files"
)

// teamFileEdit is what lets [Detach] take back our change to .contexo.toml.
type teamFileEdit struct {
	// Before is nil when there was no file.
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

func teamFilePath(ws *layout.Workspace) string { return filepath.Join(ws.Root, layout.TeamFile) }

func teamFileEditPath(ws *layout.Workspace) string { return ws.LocalPath("team-file.json") }

// shareChoice puts the remote and the ref in .contexo.toml, and keeps its other lines.
func shareChoice(ctx context.Context, ws *layout.Workspace, choice *Choice) (changed bool, err error) {
	team, err := ws.Team()
	if err != nil {
		return false, err
	}
	host, err := ws.Settings(ctx)
	if err != nil {
		return false, err
	}
	// Every clone has an origin; other names are this clone's own.
	address := choice.Server.Address
	if choice.config.Remote == "origin" && hasRemote(host, "origin") && choice.PassedOver == "" {
		address = "origin"
	}
	if sameRemote(host, team.Remote, address) && cmp.Or(team.Ref, layout.DefaultRef) == choice.config.Ref {
		return false, nil
	}
	current, err := os.ReadFile(teamFilePath(ws))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	edit, pending := pendingTeamFileEdit(ctx, ws)
	if !pending {
		edit.Before = current
	}
	if edit.After, err = toml.Marshal(layout.Team{Remote: address, Ref: choice.config.Ref}); err != nil {
		return false, err
	}
	for line := range strings.Lines(strings.TrimPrefix(string(current), "\uFEFF")) {
		key, _, _ := strings.Cut(line, "=")
		if key = strings.Trim(key, " \t\"'"); key != "remote" && key != "ref" {
			edit.After = append(edit.After, line...)
		}
	}
	record, err := json.Marshal(edit)
	if err == nil {
		err = files.Write(teamFileEditPath(ws), record, 0o644)
	}
	if err != nil {
		return false, err
	}
	return true, files.Write(teamFilePath(ws), edit.After, 0o644)
}

// pendingTeamFileEdit gives our edit if nobody has changed, staged or committed it since.
func pendingTeamFileEdit(ctx context.Context, ws *layout.Workspace) (edit teamFileEdit, pending bool) {
	record, _ := os.ReadFile(teamFileEditPath(ws))
	current, err := os.ReadFile(teamFilePath(ws))
	if err != nil || json.Unmarshal(record, &edit) != nil || !bytes.Equal(current, edit.After) {
		return edit, false
	}
	staged, _ := ws.Host.Run(ctx, "cat-file", "blob", ":"+layout.TeamFile)
	return edit, !bytes.Equal(staged, current)
}

func revertTeamFile(ctx context.Context, ws *layout.Workspace) (reverted bool, err error) {
	edit, pending := pendingTeamFileEdit(ctx, ws)
	switch {
	case !pending:
		return false, nil
	case edit.Before == nil:
		return true, os.Remove(teamFilePath(ws))
	}
	return true, files.Write(teamFilePath(ws), edit.Before, 0o644)
}
