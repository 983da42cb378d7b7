package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/files"
)

// teamFileEdit is what lets [Detach] take back our change to .contexo.toml.
type teamFileEdit struct {
	// Before is nil when there was no file.
	Before []byte `json:"before"`
	After  []byte `json:"after"`
}

func teamFilePath(l *library.Library) string { return filepath.Join(l.Host.Root, host.TeamFile) }

func teamFileEditPath(l *library.Library) string { return l.Home.LocalPath("team-file.json") }

// shareChoice puts the remote and the ref in .contexo.toml, and keeps its other lines.
func shareChoice(ctx context.Context, l *library.Library, choice *Choice) (changed bool, err error) {
	team, err := teamOf(l)
	if err != nil {
		return false, err
	}
	settings, err := l.Host.Git.Settings(ctx)
	if err != nil {
		return false, err
	}
	// Every clone has an origin; other names are this clone's own.
	address := choice.Server.Address
	if choice.config.Remote == "origin" && hasRemote(settings, "origin") && choice.PassedOver == "" {
		address = "origin"
	}
	if sameRemote(settings, team.Remote, address) && cmp.Or(team.Ref, layout.DefaultRef) == choice.config.Ref {
		return false, nil
	}
	current, err := os.ReadFile(teamFilePath(l))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	edit, pending := pendingTeamFileEdit(ctx, l)
	if !pending {
		edit.Before = current
	}
	if edit.After, err = toml.Marshal(host.Team{Remote: address, Ref: choice.config.Ref}); err != nil {
		return false, err
	}
	for line := range strings.Lines(strings.TrimPrefix(string(current), "\uFEFF")) {
		key, _, _ := strings.Cut(line, "=")
		if key = strings.Trim(key, " \t\"'"); key != "remote" && key != "ref" {
			edit.After = append(edit.After, line...)
		}
	}
	if err := files.WriteJSON(teamFileEditPath(l), edit, 0o644); err != nil {
		return false, err
	}
	return true, files.Write(teamFilePath(l), edit.After, 0o644)
}

// pendingTeamFileEdit gives our edit if nobody has changed, staged or committed it since.
func pendingTeamFileEdit(ctx context.Context, l *library.Library) (edit teamFileEdit, pending bool) {
	current, err := os.ReadFile(teamFilePath(l))
	if err != nil || !files.ReadJSON(teamFileEditPath(l), &edit) || !bytes.Equal(current, edit.After) {
		return edit, false
	}
	staged, _ := l.Host.Git.Run(ctx, "cat-file", "blob", ":"+host.TeamFile)
	return edit, !bytes.Equal(staged, current)
}

func revertTeamFile(ctx context.Context, l *library.Library) (reverted bool, err error) {
	edit, pending := pendingTeamFileEdit(ctx, l)
	switch {
	case !pending:
		return false, nil
	case edit.Before == nil:
		return true, os.Remove(teamFilePath(l))
	}
	return true, files.Write(teamFilePath(l), edit.Before, 0o644)
}

// teamOf lets a repository be set up by a release that lacks one of its keys.
func teamOf(l *library.Library) (host.Team, error) {
	team, err := l.Host.Team()
	if errors.Is(err, host.ErrUnknownKey) {
		err = nil
	}
	return team, err
}
