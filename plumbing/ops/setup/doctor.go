// Package setup finds what keeps git-ctx from working, and gives a fix for
// each fault. [Examine] changes nothing. The wiring of agents and git hooks is
// package hooks' to judge.
package setup

import (
	"cmp"
	"context"
	"slices"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/text/invisible"
)

// Verdict is how a check came out.
type Verdict string

// The verdicts. Only a problem keeps something from working.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Problem Verdict = "problem"
)

// Check is one finding.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"status"`
	Detail  string  `json:"detail"`
	Fix     string  `json:"fix,omitempty"`
}

func passed(name, detail string) Check { return Check{Name: name, Verdict: OK, Detail: detail} }

// Failed is the check that met err.
func Failed(name string, err error) Check {
	return Check{Name: name, Verdict: Problem, Detail: invisible.Remove(err.Error()), Fix: fault.FixOf(err)}
}

// Examine checks the machine, and the project around dir. The workspace is nil
// when there is no project to look further into.
func Examine(ctx context.Context, dir string, caller layout.Caller) ([]Check, *layout.Workspace) {
	git := checkGit(ctx)
	checks := []Check{git, checkPath()}
	if git.Verdict == Problem {
		return checks, nil
	}
	ws, err := layout.Locate(dir)
	if err != nil {
		return append(checks, Failed("project", err)), nil
	}
	config, configured := Configured(ctx, ws)
	if !configured {
		_, err := layout.Find(dir)
		return append(checks, Failed("project", cmp.Or(err, layout.ErrNotInitialized))), nil
	}
	checks = append(checks, checkIdentity(ctx, ws), checkStore(ctx, ws, caller), checkRemote(ctx, ws, config, caller))
	return slices.Concat(checks, checkAccess(ctx, ws), checkHost(ctx, ws)), ws
}
