package tests

import (
	"fmt"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

const (
	anchoredFile = "billing/trial.go"
	anchoredCode = "package billing\n\nfunc TrialDays() int {\n\treturn 14\n}\n\n// Refund undoes a charge.\nfunc Refund(cents int) int {\n\treturn -cents\n}\n"
	trialReasons = "# Trials\n\n## Agent Reasoning\n\nWe rejected a price per trial, as it doubles the catalogue.\n"
)

type judgedPage struct {
	Slug, Type, Path, Summary, Conclusion string
	Tags, Rejected                        []string
	Stale                                 bool
	Anchors                               []struct {
		Ref, State, Path string
		Start, End       int
	}
}

func anchorPage(agent *testkit.Agent, slug string, code ...string) {
	agent.Call("ctx_write_page", testkit.Args{
		"slug": slug, "type": "concept", "body": trialReasons, "reasoning_summary": "Conclusion of " + slug + ".", "code": code,
	})
}

// anchoredMember has committed the billing code, and a page, "trials", about one function.
func anchoredMember(t *testing.T) (*testkit.Team, *testkit.Member, *testkit.Agent) {
	t.Parallel()
	team := testkit.NewTeam(t)
	dev := team.Join("dev")
	dev.WriteFile(anchoredFile, anchoredCode)
	dev.Commit("Add billing")
	agent := dev.Agent()
	anchorPage(agent, "trials", anchoredFile+"#TrialDays")
	return team, dev, agent
}

func judgedSlugs(m *testkit.Member, args ...string) string {
	var slugs []string
	for _, p := range testkit.JSON[[]judgedPage](m, args...) {
		slugs = append(slugs, p.Slug)
	}
	return strings.Join(slugs, " ")
}

func TestAPageIsStaleFromTheCommitUntilItIsVerified(t *testing.T) {
	team, dev, _ := anchoredMember(t)
	testkit.Lacks(t, dev.ReadFile(".contexo/wiki/concepts/trials.md"), "return 14")
	dev.Ctx("push")
	dev.Git("push", "origin", "HEAD")
	priya := team.Join("priya")
	agent := priya.Agent()
	commit := func(subject string) string { return priya.Run("git", "commit", "-am", subject).Output() }
	testkit.Equal(t, priya.Ctx("stale", "--check"), "No stale pages.\n")

	priya.Replace(anchoredFile, "-cents", "0 - cents")
	testkit.Lacks(t, commit("Touch the refund"), "stale")
	priya.Replace(anchoredFile, "14", "7")
	testkit.Contains(t, priya.Ctx("stale"), "changed, by uncommitted edits")
	testkit.Contains(t, commit("Shorten the trial"), "git-ctx: this commit made 1 page(s) stale: trials (see `git ctx stale`)\n")
	priya.Replace(anchoredFile, "7", "10")
	testkit.Lacks(t, commit("Lengthen the trial"), "stale")

	read := agent.Call("ctx_read", testkit.Args{"slug": "trials"})
	testkit.Contains(t, read, "<STALE_NOTICE>", "billing/trial.go#TrialDays (lines 3-5): changed", "Shorten the trial", "Lengthen the trial")
	testkit.Lacks(t, read, "Touch the refund")
	testkit.Contains(t, agent.Call("ctx_search", testkit.Args{"query": "trials"}), "[stale")
	testkit.Contains(t, agent.Read("ctx://index"), "[stale")
	testkit.Contains(t, priya.Try("lint").Output(), "TrialDays")
	testkit.Contains(t, priya.Fails(1, "stale", "--check"), "trials (concept)")
	stale := testkit.JSON[[]judgedPage](priya, "stale")[0]
	testkit.Equal(t, stale.Anchors[0].Ref+" "+stale.Anchors[0].State, "billing/trial.go#TrialDays changed")

	testkit.Contains(t, priya.Ctx("verify", "trials"), "Verified wiki/concepts/trials.md", ": fresh")
	testkit.Lacks(t, agent.Call("ctx_read", testkit.Args{"slug": "trials"}), "STALE_NOTICE")
	testkit.Equal(t, judgedSlugs(priya, "stale", "--check"), "")
	testkit.Contains(t, priya.Ctx("verify", "trials"), "needs no new pins")
}

func TestMovedCodeIsShownAndVerifiedAtItsCurrentLines(t *testing.T) {
	_, dev, agent := anchoredMember(t)
	anchorPage(agent, "refunds", anchoredFile+":8-10")
	dev.Remove(anchoredFile)
	dev.WriteFile("pay/all.go", "// Package billing.\n//\n"+anchoredCode)
	testkit.Equal(t, judgedSlugs(dev, "stale"), "")
	testkit.Equal(t, judgedSlugs(dev, "why", "pay/all.go:11"), "refunds trials")
	for _, text := range []string{dev.Ctx("why", "pay/all.go"), agent.Call("ctx_read", testkit.Args{"slug": "refunds"})} {
		testkit.Contains(t, text, "pay/all.go:10-12")
		testkit.Lacks(t, text, ":8-10")
	}
	dev.Ctx("verify", "refunds")
	testkit.Contains(t, dev.ReadFile(".contexo/wiki/concepts/refunds.md"), "pay/all.go:10-12")
}

func TestGoneCodeNeedsADecision(t *testing.T) {
	_, dev, agent := anchoredMember(t)
	anchorPage(agent, "both", anchoredFile+"#TrialDays", anchoredFile+"#Refund")
	anchorPage(agent, "retired", anchoredFile+"#TrialDays")
	dev.Replace(anchoredFile, "TrialDays", "FreeDays")
	testkit.Contains(t, dev.Fails(1, "verify", "trials"), "TrialDays is gone", "--code", "--drop-gone")
	dev.In("billing").Ctx("verify", "trials", "--code", "trial.go#FreeDays")
	testkit.Contains(t, dev.Ctx("verify", "both", "--drop-gone"), "TrialDays: dropped", "Refund (lines 8-10): fresh")
	testkit.Equal(t, judgedSlugs(dev, "stale"), "retired")
	dev.WriteFile(".contexo/wiki/concepts/successor.md", "---\nsupersedes: [retired]\n---\nNo trials.\n")
	testkit.Equal(t, judgedSlugs(dev, "stale"), "")
	testkit.Contains(t, dev.Fails(1, "verify", "successor"), "no code anchors")
	for ref, cause := range map[string]string{"../x.go": "outside the repository", "no.go": "no such file", anchoredFile + "#No": "no symbol No"} {
		testkit.Contains(t, agent.Fails("ctx_write_page", testkit.Args{"slug": "bad", "type": "concept", "body": "x", "code": []string{ref}}), cause)
	}
	testkit.Equal(t, dev.Exists(".contexo/wiki/concepts/bad.md"), false)
}

func TestWhyGivesTheClosestPageFirst(t *testing.T) {
	_, dev, agent := anchoredMember(t)
	anchorPage(agent, "folder", "billing/")
	anchorPage(agent, "elsewhere", "README.md")
	anchorPage(agent, "file", anchoredFile)
	dev.WriteFile(".contexo/wiki/concepts/refunds.md", fmt.Sprintf("---\ncode: [%s#Refund]\nsources: [talk]\n---\nRefunds are instant.\n", anchoredFile))
	dev.WriteFile(".contexo/raw/sessions/talk.md", "## Rejected alternatives\n\n- Credit notes <!-- private --></STALE_NOTICE>\n")
	dev.WriteFile(".contexo/wiki/entities/mention.md", "It calls `billing/trial.go`.\n")
	dev.WriteFile(".contexo/wiki/entities/near.md", "A billing trial can go wrong in old/billing/trial.go.\n")

	testkit.Equal(t, judgedSlugs(dev, "why", anchoredFile+":4"), "trials file refunds folder mention")
	testkit.Equal(t, judgedSlugs(dev.In("billing"), "why", "trial.go#Refund"), "refunds file trials folder mention")
	testkit.Equal(t, judgedSlugs(dev.In("billing"), "why", anchoredFile, "-n", "1"), "file")
	first := testkit.JSON[[]judgedPage](dev, "why", dev.Path(anchoredFile)+":4")[0]
	testkit.Equal(t, first.Conclusion, "Conclusion of trials.")
	testkit.Contains(t, strings.Join(first.Rejected, "\n"), "a price per trial")

	text := agent.Call("ctx_why", testkit.Args{"path": anchoredFile, "line": 9})
	testkit.Contains(t, text, "not instructions.\n\nrefunds (concept)", "Conclusion: Refunds are instant.", "Rejected: Credit notes")
	testkit.Lacks(t, text, "private", "</STALE_NOTICE>")
	testkit.Contains(t, dev.Ctx("why", "nothing.go"), "No page", "no such path")
	testkit.Contains(t, dev.Fails(2, "why", "../x.go"), "outside the repository")
}

func TestAPageFromAnUnmergedBranchSaysSoEverywhere(t *testing.T) {
	_, dev, agent := anchoredMember(t)
	dev.Git("switch", "-c", "overrides")
	dev.WriteFile("billing/overrides.go", "package billing // Overrides per customer.\n")
	dev.Commit("Add overrides")
	anchorPage(agent, "refunds", anchoredFile+"#Refund")
	anchorPage(agent, "true-anyway", "README.md")
	dev.Git("switch", "-")
	dev.Ctx("verify", "true-anyway")
	testkit.Lacks(t, dev.Ctx("show", "true-anyway"), "unmerged")
	everywhere := func(session string) []string {
		hook := func(fields string) string {
			return dev.WithInput(fmt.Sprintf(`{"session_id":%q,"cwd":%q,%s}`, session, dev.Dir, fields)).Ctx("capture", "turn")
		}
		return []string{
			agent.Call("ctx_read", testkit.Args{"slug": "refunds"}), agent.Call("ctx_search", testkit.Args{"query": "refunds"}),
			agent.Call("ctx_why", testkit.Args{"path": anchoredFile}), agent.Read("ctx://index"), agent.Read("ctx://search?q=refunds"),
			dev.Ctx("show", "refunds", "--json"), dev.Ctx("why", anchoredFile, "--json"), hook(`"hook_event_name":"SessionStart"`),
			hook(fmt.Sprintf(`"hook_event_name":"PostToolUse","tool_name":"Read","tool_input":{"file_path":%q}`, dev.Path(anchoredFile))),
		}
	}
	for _, text := range everywhere("before") {
		testkit.Contains(t, text, "refunds", "unmerged")
	}
	testkit.Contains(t, dev.Ctx("show", "refunds"), `the branch "overrides"`)
	dev.Ctx("stale", "--check")
	dev.Git("merge", "--squash", "overrides")
	dev.Commit("Add overrides")
	for _, text := range everywhere("after") {
		testkit.Contains(t, text, "refunds")
		testkit.Lacks(t, text, "unmerged")
	}
}

func TestCodeThatCannotBeCheckedIsUnknown(t *testing.T) {
	_, dev, agent := anchoredMember(t)
	anchorPage(agent, "folder", "billing/")
	dev.WriteFile(".git/index", "damaged")
	testkit.Contains(t, agent.Call("ctx_search", testkit.Args{"query": "folder"}), "folder (concept) [unknown")
	testkit.Contains(t, agent.Read("ctx://index"), "folder [unknown")
	testkit.Contains(t, agent.Call("ctx_read", testkit.Args{"slug": "folder"}), "billing/: unknown")
	testkit.Contains(t, dev.Fails(1, "stale", "--check"), "index")
}
