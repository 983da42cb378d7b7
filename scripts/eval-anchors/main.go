// Command eval-anchors measures staleness verdicts on a real history. It
// anchors functions at an old commit of a repository, moves to a newer one, and
// compares each verdict with an independent check of whether the function's
// text survived. It works in a temporary clone, and fails if a target is missed.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/git"
)

type options struct {
	repo, from, to string
	functions      int
	verbose        bool
}

func main() {
	var o options
	flag.StringVar(&o.repo, "repo", ".", "the repository to measure on")
	flag.StringVar(&o.from, "from", "", "where to anchor (default: half-way back, at most 500 commits)")
	flag.StringVar(&o.to, "to", "HEAD", "where to judge")
	flag.IntVar(&o.functions, "functions", 1000, "how many functions to draw at random")
	flag.BoolVar(&o.verbose, "v", false, "list every disagreement")
	flag.Parse()
	if err := run(context.Background(), o); err != nil {
		fmt.Fprintln(os.Stderr, "eval-anchors:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	from, to, err := endpoints(ctx, o)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "eval-anchors-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	root := filepath.Join(dir, "clone")
	if _, err := git.In(o.repo).Run(ctx, "clone", "--shared", "--no-checkout", ".", root); err != nil {
		return err
	}
	repo := &host.Host{Root: root, Common: dir, Git: &git.Folder{Runner: git.In(root)}}

	old, err := checkOut(ctx, repo, from)
	if err != nil {
		return err
	}
	drawn := draw(old, o.functions)
	const enough = 200
	if len(drawn) < enough {
		return fmt.Errorf("%.8s has only %d functions, and %d are needed: choose another with -from", from, len(drawn), enough)
	}
	methods := pinAll(ctx, repo, drawn, o.verbose)
	later, err := checkOut(ctx, repo, to)
	if err != nil {
		return err
	}
	commits, err := repo.Git.Line(ctx, "rev-list", "--count", from+".."+to)
	if err != nil {
		return err
	}
	fmt.Printf("%d of %d functions anchored at %.8s, judged %s commits later at %.8s\n\n", len(drawn), len(old.functions), from, commits, to)
	return compare(ctx, repo, methods, old, later, o.verbose)
}

func endpoints(ctx context.Context, o options) (from, to string, err error) {
	git := git.In(o.repo)
	resolve := func(revision string) (string, error) {
		return git.Line(ctx, "rev-parse", "--verify", "--end-of-options", revision+"^{commit}")
	}
	if to, err = resolve(o.to); err != nil {
		return "", "", err
	}
	if o.from != "" {
		from, err = resolve(o.from)
		return from, to, err
	}
	out, err := git.Line(ctx, "rev-list", "--first-parent", "--max-count=1000", to)
	commits := strings.Fields(out)
	if len(commits) < 2 {
		return "", "", errors.Join(err, errors.New("the repository has no history to move through"))
	}
	return commits[len(commits)/2], to, nil
}

func checkOut(ctx context.Context, repo *host.Host, commit string) (*revision, error) {
	if _, err := repo.Git.Run(ctx, "checkout", "--force", "--detach", commit); err != nil {
		return nil, err
	}
	entries, err := repo.Git.List(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	r := newRevision()
	for _, entry := range entries {
		if mode, file, _ := strings.Cut(entry, "\t"); strings.HasPrefix(mode, "100") && isSource(file) {
			text, err := os.ReadFile(filepath.Join(repo.Root, file))
			if err != nil {
				return nil, err
			}
			r.add(file, string(text))
		}
	}
	return r, nil
}

// draw picks among the functions that their name identifies, the same ones each time.
func draw(r *revision, count int) []function {
	named := slices.DeleteFunc(slices.Clone(r.functions), func(f function) bool { return len(r.namesakes(f.file, f.name)) > 1 })
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // a repeatable sample
	random.Shuffle(len(named), func(i, j int) { named[i], named[j] = named[j], named[i] })
	return named[:min(len(named), max(count, 0))]
}
