package layout

import (
	"context"
	"os"
	"slices"
	"strings"

	"gitctx/plumbing/sys/git"
)

// StoreSettings hold whatever the user's defaults are. They are also written to
// the store's own configuration, for people who run git there.
var StoreSettings = git.Settings{
	{Key: "core.hookspath", Value: os.DevNull},
	{Key: "core.autocrlf", Value: "false"},
	{Key: "core.fsmonitor", Value: "false"},
	{Key: "core.filemode", Value: "false"},
	{Key: "core.splitindex", Value: "false"},
	{Key: "core.sparsecheckout", Value: "false"},
	{Key: "core.loosecompression", Value: "0"},
	// A reflog would keep purged commits alive.
	{Key: "core.logallrefupdates", Value: "false"},
	{Key: "log.showsignature", Value: "false"},
	{Key: "fetch.writecommitgraph", Value: "false"},
	// go-git can miss a ref while it is being packed.
	{Key: "gc.packrefs", Value: "false"},
	{Key: "gc.cruftpacks", Value: "true"},
	{Key: "gc.pruneexpire", Value: "1.day.ago"},
}

var passedOn = []string{
	"user.", "author.", "committer.", "gpg.", "commit.gpgsign",
	"url.", "http.", "credential.", "protocol.", "ssh.", "core.sshcommand", "core.askpass", "core.gitproxy",
}

// StoreGit runs git on the store for local work.
func (l *Layout) StoreGit() git.Runner { return l.storeGitFrom(l.Dir) }

func (l *Layout) storeGitFrom(dir string) git.Runner {
	return git.In(dir).WithEnv("GIT_DIR="+l.GitDir, "GIT_WORK_TREE="+l.Dir).WithSettings(StoreSettings)
}

// StoreGitAsUser is [Layout.StoreGit] with the host's identity, signing and
// network settings, followed by extra.
func (l *Layout) StoreGitAsUser(ctx context.Context, extra ...git.Setting) (git.Runner, error) {
	host, err := l.Git.Settings(ctx)
	settings := slices.Clone(StoreSettings)
	for _, s := range host {
		// The store's git reads these scopes too, and would send each header twice.
		if strings.HasSuffix(s.Key, ".extraheader") && (s.Scope == "system" || s.Scope == "global") {
			continue
		}
		if slices.ContainsFunc(passedOn, func(prefix string) bool { return strings.HasPrefix(s.Key, prefix) }) {
			settings = append(settings, s)
		}
	}
	// A relative path in a setting, such as a key's, starts at the host's top.
	return l.storeGitFrom(l.Git.Dir()).WithSettings(append(settings, extra...)), err
}
