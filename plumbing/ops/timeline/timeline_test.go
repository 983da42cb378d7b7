package timeline_test

import (
	"fmt"
	"testing"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/timeline"
	"gitctx/plumbing/page"
	wb "gitctx/tests/workbench"
)

const plan = "## Limit\n\nTen.\n\n## Owner\n\nNobody.\n"

func TestOnePagesStoryThroughARename(t *testing.T) {
	_, ana, ben := wb.Pair(t, plan)
	ctx, goal := t.Context(), timeline.Subject{Name: "goal"}
	ben.Replace("plan", "Ten", "Twenty")
	ben.Push()
	ana.Pull()
	wb.Must(edit.Move(ctx, ana.Home, wb.Concept("plan"), wb.Concept("goal")))
	ana.Push()
	steps := func(q timeline.Query) (lines []string) {
		for _, step := range wb.Must(timeline.History(ctx, ana.Home, q)).Steps {
			lines = append(lines, fmt.Sprint(step.Author, " ", step.Action))
		}
		return lines
	}
	wb.Same(t, steps(timeline.Query{Subject: goal}), "[ana renamed ben edited ana created]")
	wb.Same(t, steps(timeline.Query{Subject: goal, Skip: 1, Limit: 1}), "[ben edited]")

	var credits []string
	for _, c := range wb.Must(timeline.Blame(ctx, ana.Home, goal)) {
		credits = append(credits, c.Heading+" "+c.Introduced.Author+" "+c.LastChanged.Author)
	}
	wb.Same(t, credits, "[Limit ana ben Owner ana ana]")

	log := wb.Must(timeline.Log(ctx, ana.Home, "", 0))
	wb.Same(t, len(log), "3")
	wb.Same(t, len(wb.Must(timeline.Log(ctx, ana.Home, page.Entity, 0))), "0")
	wb.Same(t, wb.Must(timeline.At(ctx, ana.Home, library.Request{Name: "goal"}, log[2].Short())).Text, plan)
	_, err := timeline.At(ctx, ana.Home, library.Request{Name: "goal"}, "2001-01-01")
	wb.Refused(t, err, "2001-01-01")

	ana.Replace("goal", "Nobody", "Ana")
	between := wb.Must(timeline.Diff(ctx, ana.Home, timeline.Range{Subject: goal, From: log[2].Hash, To: log[1].Hash}))
	wb.Same(t, between.Summary(), "~ Limit")
	wb.Same(t, wb.Must(timeline.Diff(ctx, ana.Home, timeline.Range{Subject: goal, Local: true})).Summary(), "~ Owner")
}
