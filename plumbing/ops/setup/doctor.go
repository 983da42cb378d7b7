package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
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

func damageOf(ctx context.Context, l *library.Library) (damaged bool, err error) {
	p := l.Home
	if err = p.Store.Verify(ctx); err == nil {
		return false, p.Revive(ctx)
	}
	return err != nil && ctx.Err() == nil && !errors.Is(err, store.ErrNewerFormat), err
}

func checkStore(ctx context.Context, l *library.Library) Check {
	damaged, err := damageOf(ctx, l)
	if err == nil {
		return passed("store", l.Home.Dir)
	}
	check := Failed("store", err)
	if damaged {
		check.Detail = "damaged: " + check.Detail
		check.Fix = "run `git ctx doctor --repair`, which rebuilds it from the server and changes no page"
	}
	return check
}

// Repair rebuilds the store around dir if it is damaged, and otherwise returns nil.
func Repair(ctx context.Context, dir string, caller source.Caller) (*Rebuilt, error) {
	l, err := library.Locate(dir, caller)
	if err != nil {
		return nil, err
	}
	if damaged, err := damageOf(ctx, l); !damaged {
		return nil, err
	}
	return Rebuild(ctx, l)
}

func checkRemote(ctx context.Context, l *library.Library, config layout.Config) Check {
	server, tip, err := remote.Probe(ctx, l.Home.Layout, config, l.Home.Caller.Attendance)
	if err != nil {
		return Failed("remote", err)
	}
	if view, err := l.Home.Store.View(); err == nil {
		view.Close()
		if teamsync.HasVanished(view, server, tip) {
			return Check{"remote", Problem, server.URL + " no longer has " + server.Ref, "run `git ctx push --recreate`, unless it was deleted on purpose"}
		}
	}
	if server.Embedded {
		return Check{"remote", Warning, "the embedded remote, which nobody else can see", "to share pages, run `git ctx remote set NAME|URL`"}
	}
	if err := server.CheckPush(); err != nil {
		return Failed("remote", err)
	}
	if _, err := teamsync.MustPropose(ctx, l.Home, server, false); err != nil {
		return Failed("remote", err)
	}
	return passed("remote", server.URL+" ("+server.Ref+")")
}

// checkHost reports only what is wrong.
func checkHost(ctx context.Context, l *library.Library) []Check {
	var checks []Check
	// Asked from a linked work tree, git would not know the folder.
	_, err := git.In(filepath.Dir(l.Home.Dir)).Run(ctx, "check-ignore", "--quiet", "--no-index", host.PagesFolder+"/config.toml")
	if git.ExitCode(err) == 1 {
		checks = append(checks, Check{"ignore", Problem, "git does not ignore " + host.PagesFolder + ", so it could be committed with the code", "run `git ctx init`"})
	}
	if failures := l.Host.Errors().Since(time.Now().Add(-24 * time.Hour)); len(failures) > 0 {
		checks = append(checks, Check{"hooks", Warning, fmt.Sprintf("%d failure(s) in the last day; the latest: %s", len(failures), failures[len(failures)-1]),
			"remove that cause; " + string(l.Host.Errors()) + " has them all"})
	}
	credentials := filepath.Join(l.Home.Dir, "credentials.json")
	if _, err := os.Lstat(credentials); err == nil {
		checks = append(checks, Check{"Contexo", Warning, "its credentials are still here; git-ctx neither reads nor sends them", "delete " + credentials})
	}
	return checks
}
