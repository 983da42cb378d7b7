package hooks

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/sys/files"
)

// gitHook is the name of a git hook that we use.
type gitHook string

const (
	postCheckout gitHook = "post-checkout"
	postCommit   gitHook = "post-commit"
	postMerge    gitHook = "post-merge"
	postRewrite  gitHook = "post-rewrite"
	prePush      gitHook = "pre-push"
)

const shimHeader = "#!/bin/sh\n# Written by git-ctx; `git ctx hooks uninstall` removes it.\n"

func (h gitHook) call() string { return "git-ctx git-hook " + string(h) }

// line runs the hook from any shell script. It cannot fail, and leaves the
// script's standard input unread.
func (h gitHook) line() string {
	test := "command -v git-ctx >/dev/null"
	if h == postCommit || h == postCheckout {
		// A rebase would start us once a commit; post-rewrite follows it.
		test += ` && test ! -d "${GIT_DIR:-.git}/rebase-merge"`
	}
	return "if " + test + "; then " + h.call() + " </dev/null || true; fi"
}

func (s *site) wireGitHooks(ctx context.Context, act action) []Entry {
	refusal := s.whyNotOurFolder(ctx)
	var entries []Entry
	for _, hook := range []gitHook{postCheckout, postCommit, postMerge, postRewrite, prePush} {
		entries = append(entries, s.wireGitHook(hook, act, refusal))
	}
	return entries
}

// whyNotOurFolder is "" when git's hooks folder is this clone's alone.
func (s *site) whyNotOurFolder(ctx context.Context) string {
	if _, inside := files.Within(s.commonDir, s.hooksDir); inside {
		return ""
	}
	relative, inside := files.Within(s.Root, s.hooksDir)
	if !inside {
		return "other repositories may share the hooks in " + s.hooksDir
	}
	if strings.Contains(relative, ".husky") {
		return "husky manages the hooks"
	}
	if tracked, err := s.Git.Line(ctx, "ls-files", "--", ":(literal)"+relative); err != nil || tracked != "" {
		return "the hooks in " + relative + " are tracked"
	}
	return ""
}

func (s *site) wireGitHook(hook gitHook, act action, refusal string) Entry {
	path := filepath.Join(s.hooksDir, string(hook))
	entry := Entry{Tool: gitTool, Part: Hooks, Path: s.shown(path), State: NotInstalled, Expected: act != uninstall}
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && refusal == "" {
		return entry.failed(errors.Unwrap(err))
	}
	script, shim := string(content), shimHeader+hook.line()+"\n"
	err = nil
	switch {
	case refusal != "":
		return s.byHand(entry, hook, script, refusal)
	case act == uninstall && script == shim:
		entry.Changed, err = true, s.write(path, nil, 0)
	case act == uninstall && strings.Contains(script, hook.line()+"\n"):
		rest := strings.NewReplacer(hook.line()+"\n", "", shimHeader, "#!/bin/sh\n").Replace(script)
		entry.Changed, err = true, s.write(path, []byte(rest), 0)
	case script == shim:
		entry.State = Installed
	case files.Exists(path):
		return s.byHand(entry, hook, script, "the hook is another tool's")
	case act == install:
		entry.State, entry.Changed, err = Installed, true, s.write(path, []byte(shim), 0o755)
	}
	if err != nil {
		entry.Changed = false
		return entry.failed(err)
	}
	return entry.diagnosed()
}

// byHand reports a hook whose script is not ours to write.
func (s *site) byHand(entry Entry, hook gitHook, script, reason string) Entry {
	file, advice := s.placeFor(hook, script)
	entry.Path = s.shown(file)
	content, _ := os.ReadFile(file) // a file that is missing lacks the line too
	switch present := strings.Contains(string(content), hook.call()); {
	case present && entry.Expected:
		entry.State = Installed
	case present:
		entry.State, entry.Problem = Installed, reason
		entry.Fix = "remove the line with `" + hook.call() + "` from " + entry.Path
	case entry.Expected:
		entry.State, entry.Problem = Manual, reason
		entry.Fix = "add to " + entry.Path + advice
	}
	return entry
}

// placeFor names the file in which a line for the hook survives, as hook
// managers regenerate their scripts, and says how to put it there.
func (s *site) placeFor(hook gitHook, script string) (file, advice string) {
	name := string(hook)
	switch {
	case strings.Contains(s.shown(s.hooksDir), ".husky"):
		folder := s.hooksDir
		if filepath.Base(folder) == "_" {
			folder = filepath.Dir(folder)
		}
		return filepath.Join(folder, name), ": " + hook.line()
	case strings.Contains(script, "lefthook"):
		file = filepath.Join(s.Root, "lefthook.yml")
		if others, _ := filepath.Glob(filepath.Join(s.Root, "*lefthook.y*ml")); len(others) > 0 {
			file = others[0]
		}
		return file, ", under " + name + ".commands: git-ctx: {run: '" + hook.line() + "'}"
	case strings.Contains(script, "pre-commit.com"):
		return filepath.Join(s.Root, ".pre-commit-config.yaml"), ", under repos: - {repo: local, hooks: [{id: git-ctx-" + name +
			", name: git-ctx, language: system, entry: 'sh -c ''" + hook.line() + "''', stages: [" + name + "], always_run: true, pass_filenames: false, verbose: true}]}"
	}
	return filepath.Join(s.hooksDir, name), ", an executable shell script, below its first line: " + hook.line()
}
