package setup

import (
	"cmp"
	"context"
	"slices"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source"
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

// Examine checks the machine, and the project around dir. The library is nil
// when there is no project to look further into.
func Examine(ctx context.Context, dir string, caller source.Caller) ([]Check, *library.Library) {
	git := checkGit(ctx)
	checks := []Check{git, checkPath()}
	if git.Verdict == Problem {
		return checks, nil
	}
	l, err := library.Locate(dir, caller)
	if err != nil {
		return append(checks, Failed("project", err)), nil
	}
	config, configured := Configured(ctx, l)
	if !configured {
		_, err := library.Open(dir, caller)
		return append(checks, Failed("project", cmp.Or(err, library.ErrNotInitialized))), nil
	}
	checks = append(checks, checkIdentity(ctx, l), checkStore(ctx, l), checkRemote(ctx, l, config))
	return slices.Concat(checks, checkAccess(ctx, l), checkHost(ctx, l)), l
}
