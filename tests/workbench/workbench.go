// Package workbench sets up clones for the tests of plumbing's packages, which call
// the operations in their own process. Git is real. Start at [NewTeam].
package workbench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// Must is for a step that a test is not about.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check is [Must] for a step with no result.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Same fails the test unless got prints as want.
func Same(t testing.TB, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

// Refused fails the test unless there is an error that says so.
func Refused(t testing.TB, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got the error %v, want one with %q", err, says)
	}
}

// Slugs joins the slugs of pages with spaces.
func Slugs[T interface{ Keys() (slug, path string) }](pages []T) string {
	slugs := make([]string, len(pages))
	for i, p := range pages {
		slugs[i], _ = p.Keys()
	}
	return strings.Join(slugs, " ")
}

// Concept names a page of that type.
func Concept(slug string) page.Ref { return page.Ref{Type: page.Concept, Slug: page.Slug(slug)} }

// Team is an empty server, and a folder for its members' clones.
type Team struct {
	Dir, Remote string
	t           testing.TB
}

// NewTeam changes the process's environment, so the test cannot be parallel.
func NewTeam(t testing.TB) *Team {
	dir := Must(filepath.EvalSymlinks(t.TempDir()))
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") || strings.HasPrefix(name, "CONTEXO_") {
			t.Setenv(name, "")
			Check(os.Unsetenv(name))
		}
	}
	// Background jobs would run whichever git-ctx is installed. A test calls their work itself.
	Check(files.Write(filepath.Join(dir, "bin", "git-ctx"), []byte("#!/bin/sh\n"), 0o755))
	for name, value := range map[string]string{
		"HOME": dir, "USERPROFILE": dir, "XDG_CONFIG_HOME": dir, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": dir,
		"PATH": filepath.Join(dir, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
	} {
		t.Setenv(name, value)
	}
	team := &Team{Dir: dir, Remote: filepath.Join(dir, "server.git"), t: t}
	Check(store.InitBare(t.Context(), team.Remote))
	return team
}

// Git runs git on the server.
func (team *Team) Git(args ...string) string {
	return Must(git.In(team.Remote).Line(team.t.Context(), args...))
}

// Clone is one member's repository, kept open as the MCP server keeps it.
type Clone struct {
	*library.Library
	t testing.TB
}

// Clone makes a repository with one commit, in which init has not run.
func (team *Team) Clone(name string) *Clone {
	ctx, dir := team.t.Context(), filepath.Join(team.Dir, name)
	Must(git.In(team.Dir).Run(ctx, "init", "-q", "--template=", "--initial-branch=main", name))
	Check(files.Append(filepath.Join(dir, ".git", "config"),
		fmt.Appendf(nil, "[user]\nname = %s\nemail = %[1]s@example.com\n[remote \"origin\"]\nurl = %q\n", name, team.Remote), 1<<20))
	c := &Clone{Must(library.Locate(dir, source.Caller{})), team.t}
	c.WriteFile("trial.go", "package billing\n\nconst days = 14\n")
	c.Commit("Start")
	return c
}

// Join is Clone, then init with the team's server.
func (team *Team) Join(name string) *Clone {
	c, ctx := team.Clone(name), team.t.Context()
	Must(setup.Init(ctx, c.Library, Must(setup.Choose(ctx, c.Library, setup.Options{Remote: "origin"}))))
	return c
}

// Mount pulls the team's pages into a source that is in no repository.
func (team *Team) Mount(name string, readOnly bool) *source.Source {
	ctx, dir := team.t.Context(), filepath.Join(team.Dir, name)
	Check(os.Mkdir(dir, 0o755))
	s := source.Open(source.Spec{Name: name, Dir: filepath.Join(dir, "pages"), GitDir: filepath.Join(dir, "store"), ReadOnly: readOnly},
		source.Access{Git: &git.Folder{Runner: git.In(dir)}})
	Check(s.SaveConfig(layout.Config{Remote: team.Remote, Ref: layout.DefaultRef}))
	Check(store.Create(ctx, s.Layout))
	Must(teamsync.Pull(ctx, s, false))
	return s
}

// Pair is two members who both have the concept "plan", with that text.
func Pair(t testing.TB, text string) (team *Team, ana, ben *Clone) {
	team = NewTeam(t)
	ana = team.Join("ana")
	ana.Write("plan", text)
	ana.Push()
	return team, ana, team.Join("ben")
}

// WriteFile saves a file, named from the top of the repository.
func (c *Clone) WriteFile(name, text string) {
	Check(files.Write(filepath.Join(c.Host.Root, filepath.FromSlash(name)), []byte(text), 0o644))
}

// Commit commits all of the code.
func (c *Clone) Commit(message string) {
	Must(c.Host.Git.Run(c.t.Context(), "add", "-A"))
	Must(c.Host.Git.Run(c.t.Context(), "commit", "-q", "-m", message))
}

// Write writes a concept as a person does. The text may have frontmatter.
func (c *Clone) Write(slug, text string) *edit.Written {
	return Must(edit.Write(c.t.Context(), c.Library, nil, edit.WriteRequest{Slug: slug, Type: string(page.Concept), Body: text}))
}

// Page reads a concept's file.
func (c *Clone) Page(slug string) *page.Page { return Must(c.Home.Files.Page(Concept(slug))) }

// Replace edits a concept by hand.
func (c *Clone) Replace(slug, old, replacement string) {
	text := string(Must(c.Home.Files.Read(Concept(slug))))
	if !strings.Contains(text, old) {
		c.t.Fatalf("%s lacks %q:\n%s", slug, old, text)
	}
	c.WriteFile(".contexo/"+Concept(slug).Path(), strings.Replace(text, old, replacement, 1))
}

// Push sends all that changed.
func (c *Clone) Push() *teamsync.Pushed { return Push(c.t, c.Home) }

// Push is [Clone.Push] for any source.
func Push(t testing.TB, s *source.Source) *teamsync.Pushed {
	return Must(teamsync.Send(t.Context(), s, Must(teamsync.Prepare(t.Context(), s, teamsync.PushRequest{}))))
}

// Pull takes what is new on the server.
func (c *Clone) Pull() *teamsync.Pulled { return Must(teamsync.Pull(c.t.Context(), c.Home, false)) }
