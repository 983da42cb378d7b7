package teamsync

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"

	"gitctx/plumbing/source/layout"
)

// teamFile is the team's settings on one branch of the host.
type teamFile struct {
	layout.Team
	commit  string // empty when there is no such branch
	mistake error
}

// teamFiles is the settings on the default branch as last fetched, on the other
// branches that could be taken for it, and at HEAD.
type teamFiles struct {
	main, head teamFile
	others     []teamFile
}

// defaultBranches lists the refs that may be the default branch, the likeliest first.
func defaultBranches(ctx context.Context, ws *layout.Workspace) ([]string, error) {
	host, err := ws.Settings(ctx)
	if err != nil {
		return nil, err
	}
	config, err := ws.CurrentConfig()
	remotes := []string{config.Remote, "origin"}
	for _, s := range host {
		if name, isURL := strings.CutSuffix(s.Key, ".url"); isURL && strings.HasPrefix(name, "remote.") {
			remotes = append(remotes, strings.TrimPrefix(name, "remote."))
		}
	}
	var refs []string
	add := func(prefix string, names ...string) {
		for _, name := range append(names, "main", "master", "trunk") {
			if !slices.Contains(refs, prefix+name) {
				refs = append(refs, prefix+name)
			}
		}
	}
	for _, name := range remotes {
		if host.Get("remote."+name+".url") != "" {
			add("refs/remotes/"+name+"/", "HEAD")
		}
	}
	add("refs/heads/")
	return refs, err
}

// committedTeamFiles asks git once for them all.
func committedTeamFiles(ctx context.Context, ws *layout.Workspace) (files teamFiles, err error) {
	refs, err := defaultBranches(ctx, ws)
	if err != nil {
		return files, err
	}
	refs = append(refs, "HEAD")
	var request strings.Builder
	for _, ref := range refs {
		request.WriteString(ref + "\n" + ref + ":" + layout.TeamFile + "\n")
	}
	// A partial clone may have to fetch the file, and must not wait for a password.
	out, err := ws.Host.WithEnv("GIT_TERMINAL_PROMPT=0").WithInput(strings.NewReader(request.String())).Run(ctx, "cat-file", "--batch")
	if err != nil {
		return files, err
	}
	next := func() (id string, content []byte) {
		var header []byte
		header, out, _ = bytes.Cut(out, []byte("\n"))
		fields := strings.Fields(string(header))
		if len(fields) != 3 {
			return "", nil
		}
		size, _ := strconv.Atoi(fields[2])
		content, out = out[:min(size, len(out))], out[min(size+1, len(out)):]
		return fields[0], content
	}
	for _, ref := range refs {
		var file teamFile
		file.commit, _ = next()
		_, content := next()
		file.Team, file.mistake = layout.ParseTeam(layout.TeamFile+" on "+strings.TrimPrefix(ref, "refs/remotes/"), content)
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
