package library_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source"
	wb "gitctx/tests/workbench"
)

func names(hits []library.Hit) (all []string) {
	for _, hit := range hits {
		all = append(all, hit.Name())
	}
	return all
}

func anchor(t *testing.T, c *wb.Clone, slug, code string) {
	wb.Must(edit.Write(t.Context(), c.Library, nil, edit.WriteRequest{Slug: slug, Type: "concept", Body: "About " + slug + ".\n", Code: &[]string{code}}))
}

func TestTwoSourcesInOneLibrary(t *testing.T) {
	platform, lead, _ := wb.Pair(t, "The platform's plan for retries.\n")
	anchor(t, lead, "backoff", "trial.go")
	lead.Push()
	other := platform.Mount("platform", true)
	team, ana, _ := wb.Pair(t, "Our plan for retries.\n")
	ana.WriteFile("trial.go", "package other\n")
	l, ctx := library.New(ana.Host, ana.Home, other), t.Context()

	for name, want := range map[string]string{
		"plan": "Our plan for retries.\n", "platform:Plan": "The platform's plan for retries.\n", "backoff": "About backoff.\n",
	} {
		r := wb.Must(l.Read(ctx, library.Request{Name: name}))
		wb.Same(t, r.Text, want)
		wb.Same(t, r.Stale, "false") // another source's anchors are about other code
	}
	_, err := l.Read(ctx, library.Request{Name: "platform:none"})
	wb.Same(t, errors.Is(err, source.ErrNoPage), "true")

	found := names(wb.Must(l.Find(ctx, library.Query{Text: "retries"})))
	slices.Sort(found)
	wb.Same(t, found, "[plan platform:plan]")
	wb.Same(t, len(wb.Must(l.Find(ctx, library.Query{Text: "retries", Limit: 1}))), "1")

	lead.Write("plan", "The platform never retries.\n")
	lead.Push()
	wb.Must(other.Fetch(ctx))
	all, _, err := l.List(ctx, library.Filter{})
	wb.Check(err)
	var listed []string
	for _, e := range all {
		listed = append(listed, fmt.Sprint(e.Name(), " ", e.Drift != nil))
	}
	wb.Same(t, listed, "[plan false platform:backoff false platform:plan true]")

	ana.Write("more", "See [[backoff]].\n")
	ana.Push()
	wb.Same(t, team.Git("ls-tree", "-r", "--name-only", "refs/ctx/main"), "wiki/concepts/more.md\nwiki/concepts/plan.md")
}

func TestHitsKeepTheirScoreAndVerdicts(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	anchor(t, ana, "trials", "trial.go")
	ana.Write("pricing", "Prices, plans, discounts and, in passing, trials.\n")
	ana.WriteFile("trial.go", "package billing\n")
	hits := wb.Must(ana.Find(t.Context(), library.Query{Text: "trials"}))
	wb.Same(t, names(hits), "[trials pricing]")
	wb.Same(t, []bool{hits[0].Score > hits[1].Score, hits[1].Score > 0, hits[0].Stale, hits[1].Stale}, "[true true true false]")
}

func TestExpiredDeadlineGivesUnknownAndNeverFresh(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	anchor(t, ana, "trials", "trial.go")
	ana.WriteFile("trial.go", "package billing\n")
	entries, _, err := ana.List(t.Context(), library.Filter{})
	wb.Check(err)
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()

	pages, err := ana.Judge(expired, entries)
	wb.Same(t, []bool{err != nil, pages[0].Unknown, pages[0].Stale}, "[true true false]")
	if _, err := ana.Stale(expired); err == nil {
		t.Error("a check that had no time passed")
	}
	wb.Same(t, wb.Slugs(wb.Must(ana.Stale(t.Context()))), "trials")
}

func TestAnswerThatIsCutShortSaysSo(t *testing.T) {
	ana := wb.NewTeam(t).Join("ana")
	ana.WriteFile(".contexo/wiki/concepts/plan.md", "Not yet in any cache.\n")
	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	_, indexErr := ana.Index(expired, time.Time{})
	_, findErr := ana.Find(expired, library.Query{Text: "cache"})
	wb.Same(t, []bool{errors.Is(indexErr, library.ErrIncomplete), errors.Is(findErr, library.ErrIncomplete)}, "[true true]")
	wb.Same(t, wb.Must(ana.Index(t.Context(), time.Time{})).Total, "1")
}
