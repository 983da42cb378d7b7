package host

import (
	"context"
	"math"
	"slices"
	"strings"

	"gitctx/plumbing/sys/git"
)

// teamFile is the team's settings on one branch of the host.
type teamFile struct {
	Team
	commit  string // empty when there is no such branch
	mistake error
}

// teamFiles is the settings on the default branch as last fetched, on the other
// branches that could be taken for it, and at HEAD.
type teamFiles struct {
	main, head teamFile
	others     []teamFile
}

// remotes names the host's remotes, the given one and origin first.
func (h *Host) remotes(ctx context.Context, first string) (names []string, err error) {
	settings, err := h.Git.Settings(ctx)
	keys := []string{"remote." + first + ".url", "remote.origin.url"}
	for _, s := range settings {
		keys = append(keys, s.Key)
	}
	for _, key := range keys {
		name, isRemote := strings.CutPrefix(key, "remote.")
		if name, isURL := strings.CutSuffix(name, ".url"); isRemote && isURL && settings.Get(key) != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, err
}

// committedTeamFiles asks git once for them all.
func (h *Host) committedTeamFiles(ctx context.Context, remote string) (files teamFiles, err error) {
	remotes, err := h.remotes(ctx, remote)
	if err != nil {
		return files, err
	}
	refs := append(defaultBranches(remotes...), "HEAD")
	var names []string
	for _, ref := range refs {
		names = append(names, ref, ref+":"+TeamFile)
	}
	found := make([]git.Object, len(names))
	// A partial clone may have to fetch the file, and must not wait for a password.
	err = h.Git.WithEnv("GIT_TERMINAL_PROMPT=0").Objects(ctx, names, math.MaxInt, func(i int, o git.Object) error {
		found[i] = o
		return nil
	})
	if err != nil {
		return files, err
	}
	for i, ref := range refs {
		file := teamFile{commit: found[2*i].ID}
		file.Team, file.mistake = parseTeam(TeamFile+" on "+strings.TrimPrefix(ref, "refs/remotes/"), found[2*i+1].Data)
		switch {
		case ref == "HEAD":
			files.head = file
		case files.main.commit == "":
			files.main = file
		default:
			files.others = append(files.others, file)
		}
	}
	return files, nil
}
