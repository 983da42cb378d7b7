package teamsync_test

import (
	"fmt"
	"strings"
	"testing"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/setup"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	wb "gitctx/tests/workbench"
)

const plan = "## Limit\n\nTen.\n\n## Owner\n\nNobody.\n"

func preview(b *teamsync.Batch) (lines []string) {
	for _, item := range b.Items {
		lines = append(lines, fmt.Sprint(item.Action, " ", item.Slug))
	}
	return lines
}

func TestPullDecidesEachPageFromBothSides(t *testing.T) {
	_, ana, ben := wb.Pair(t, plan)
	for _, slug := range []string{"theirs", "disputed", "deleted", "missed"} {
		ben.Write(slug, "Text of "+slug+".\n")
	}
	ben.Push()
	ana.Pull()
	ben.Write("added", "New.\n")
	ben.Replace("plan", "Ten", "Twenty")
	ben.Replace("theirs", "Text", "Ben's text")
	ben.Replace("disputed", "Text", "Ben's text")
	wb.Must(edit.Remove(t.Context(), ben.Home, wb.Concept("deleted")))
	wb.Must(edit.Remove(t.Context(), ben.Home, wb.Concept("missed")))
	ben.Push()
	ana.Replace("plan", "Nobody", "Ana")
	ana.Replace("disputed", "Text", "Ana's text")
	ana.Replace("missed", "Text", "Ana's text")

	pulled := ana.Pull()
	wb.Same(t, wb.Slugs(pulled.Added), "added")
	wb.Same(t, wb.Slugs(pulled.Updated), "theirs")
	wb.Same(t, wb.Slugs(pulled.Merged), "plan")
	wb.Same(t, wb.Slugs(pulled.Deleted), "deleted")
	wb.Same(t, wb.Slugs(pulled.Conflicts), "disputed missed")
	wb.Same(t, ana.Page("plan").Body, "## Limit\n\nTwenty.\n\n## Owner\n\nAna.\n")
	wb.Same(t, ana.Page("disputed").Body, "Ana's text of disputed.\n")

	batch := wb.Must(teamsync.Prepare(t.Context(), ana.Home, teamsync.PushRequest{}))
	wb.Same(t, preview(batch), "[EDIT plan]")
	wb.Same(t, fault.KindOf(batch.Err()) == fault.Conflict, "true")
}

func TestFiltersNarrowABatch(t *testing.T) {
	_, ana, _ := wb.Pair(t, plan)
	ana.Write("tagged", "---\ntags: [billing]\n---\nText.\n")
	ana.Write("hidden", "---\nprivate: true\n---\nText.\n")
	wb.Must(edit.Move(t.Context(), ana.Home, wb.Concept("plan"), wb.Concept("roadmap")))
	for want, request := range map[string]teamsync.PushRequest{
		"[NEW roadmap NEW tagged DELETE plan]": {},
		"[NEW tagged]":                         {Tag: "Billing"},
		"[NEW roadmap DELETE plan]":            {Slugs: []string{"roadmap"}},
		"[]":                                   {Type: page.Entity},
	} {
		batch := wb.Must(teamsync.Prepare(t.Context(), ana.Home, request))
		wb.Same(t, preview(batch), want)
		wb.Check(batch.Err())
	}
	named := wb.Must(teamsync.Prepare(t.Context(), ana.Home, teamsync.PushRequest{Slugs: []string{"hidden"}}))
	wb.Refused(t, named.Err(), "private or draft")
}

func TestBatchIsSentAsItWasPrepared(t *testing.T) {
	team, ana, ben := wb.Pair(t, plan)
	ana.Replace("plan", "Ten", "Twenty")
	batch := wb.Must(teamsync.Prepare(t.Context(), ana.Home, teamsync.PushRequest{}))
	ana.Replace("plan", "Nobody", "Ana")
	ben.Write("raced", "Sent meanwhile.\n")
	ben.Push()

	wb.Same(t, wb.Must(teamsync.Send(t.Context(), ana.Home, batch)).Count, "1")
	sent := team.Git("show", "refs/ctx/main:wiki/concepts/plan.md")
	wb.Same(t, strings.HasSuffix(sent, "Twenty.\n\n## Owner\n\nNobody."), "true")
	wb.Same(t, team.Git("rev-list", "--count", "refs/ctx/main"), "3")
	wb.Same(t, wb.Slugs(wb.Must(teamsync.Unpushed(ana.Home))), "plan")
}

func TestStatusSeesTheServerAndChangesNoPage(t *testing.T) {
	_, ana, ben := wb.Pair(t, plan)
	ben.Replace("plan", "Ten", "Twenty")
	ben.Push()
	ana.Write("mine", "Text.\n")
	wb.Same(t, wb.Must(teamsync.Status(t.Context(), ana.Home, false)).Reached, "false")
	state := wb.Must(teamsync.Status(t.Context(), ana.Home, true))
	wb.Same(t, wb.Slugs(state.Drifted)+"; "+wb.Slugs(state.NeverPushed), "plan; mine")
	wb.Same(t, ana.Page("plan").Body, plan)
}

func TestProposalLeavesTheTeamsRefAlone(t *testing.T) {
	const branch = "refs/heads/pages"
	team, ctx := wb.NewTeam(t), t.Context()
	ana := team.Clone("ana")
	wb.Must(setup.Init(ctx, ana.Library, wb.Must(setup.Choose(ctx, ana.Library, setup.Options{Remote: "origin", Ref: branch}))))
	ana.Write("plan", plan)
	ana.Push()
	tip := team.Git("rev-parse", branch)
	ana.Replace("plan", "Ten", "Twenty")
	pushed := wb.Must(teamsync.Send(t.Context(), ana.Home, wb.Must(teamsync.Prepare(t.Context(), ana.Home, teamsync.PushRequest{Propose: true}))))
	wb.Same(t, team.Git("rev-parse", pushed.Branch+"^"), tip)
	wb.Same(t, ana.Push().Count, "0")
	wb.Same(t, team.Git("rev-parse", branch), tip)

	_, _, err := teamsync.Withdraw(t.Context(), ana.Home, nil)
	wb.Check(err)
	wb.Same(t, ana.Push().Count, "1")
}
