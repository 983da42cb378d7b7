package activity_test

import (
	"fmt"
	"testing"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/activity"
	wb "gitctx/tests/workbench"
)

func events(t *testing.T, c *wb.Clone, limit int) (lines []string) {
	wb.Check(activity.Fetch(t.Context(), c.Home))
	for _, e := range wb.Must(activity.List(t.Context(), c.Home, limit)) {
		lines = append(lines, fmt.Sprint(e.Author, " ", e.Kind, " ", e.Pages))
	}
	return lines
}

func TestPullIsListedOnceItsReceiptIsPublished(t *testing.T) {
	_, ana, ben := wb.Pair(t, "Text.\n")
	wb.Same(t, events(t, ana, 0), "[ana push 1]")
	ben.Pull() // it brings nothing, so leaves no receipt
	wb.Check(activity.Publish(t.Context(), ben.Home))
	wb.Check(activity.Publish(t.Context(), ben.Home))
	wb.Same(t, events(t, ana, 0), "[ben pull 1 ana push 1]")
	wb.Same(t, events(t, ana, 1), "[ben pull 1]")
}

func TestQueuedReceiptIsDroppedWhenTheTeamTurnsThemOff(t *testing.T) {
	team, _, ben := wb.Pair(t, "Text.\n")
	for _, settings := range []string{"activity = false", "activity = true"} {
		ben.WriteFile(host.TeamFile, settings)
		wb.Check(activity.Publish(t.Context(), ben.Home))
		wb.Same(t, team.Git("for-each-ref", "--format=%(refname)"), "refs/ctx/main")
	}
}
