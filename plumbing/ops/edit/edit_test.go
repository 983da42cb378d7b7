package edit_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/importer"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/teamsync"
	"gitctx/plumbing/page"
	"gitctx/plumbing/text/secrets/secretstest"
	wb "gitctx/tests/workbench"
)

const plan = "## Limit\n\nTen.\n\n## Owner\n\nNobody.\n"

func withPlan(t *testing.T) *wb.Clone {
	ana := wb.NewTeam(t).Join("ana")
	ana.Write("plan", "---\ntags: [billing]\n---\n"+plan)
	return ana
}

func rewrite(t *testing.T, c *wb.Clone, seen *edit.Session, body string) (*edit.Written, error) {
	return edit.Write(t.Context(), c.Library, seen, edit.WriteRequest{Slug: "plan", Type: "concept", Body: body})
}

func TestWriteKeepsWhatItLeavesOut(t *testing.T) {
	ana := withPlan(t)
	wb.Same(t, ana.Write("plan", plan).Unchanged, "true")
	wb.Same(t, ana.Write("plan", "## Limit\n\nNone.\n").RemovedSections, "[Owner]")
	wb.Same(t, ana.Page("plan").Tags, "[billing]")
	wb.Must(edit.SetMetadata(t.Context(), ana.Library, nil, wb.Concept("plan"), edit.Metadata{Tags: new([]string{}), Summary: new("No limit")}))
	wb.Same(t, fmt.Sprint(ana.Page("plan").Tags, ana.Page("plan").Summary), "[]No limit")
}

func TestRefusedWriteLeavesThePage(t *testing.T) {
	ana := withPlan(t)
	for body, cause := range map[string]string{
		" \n\t":                             "empty",
		"\xff\n":                            "UTF-8",
		"---\ncreated: soon\n---\nText.\n":  "line 2",
		strings.Repeat("x", page.MaxSize+1): "limit",
		secretstest.Credentials(1)[0].Text:  "credential",
	} {
		_, err := rewrite(t, ana, nil, body)
		wb.Refused(t, err, cause)
		wb.Same(t, ana.Page("plan").Body, plan)
	}
}

func TestSessionRemovesNothingUnseen(t *testing.T) {
	ana, seen := withPlan(t), new(edit.Session)
	_, err := rewrite(t, ana, seen, "Mine.\n")
	wb.Refused(t, err, "have not read it whole")

	seen.Saw(ana.Page("plan"))
	ana.Replace("plan", "Nobody", "Ana")
	wb.Same(t, wb.Must(rewrite(t, ana, seen, strings.Replace(plan, "Ten", "Five", 1))).Merged, "true")
	wb.Same(t, ana.Page("plan").Body, "## Limit\n\nFive.\n\n## Owner\n\nAna.\n")

	_, err = rewrite(t, ana, seen, "## Limit\n\nFive.\n\n## Owner\n\nBen.\n")
	wb.Refused(t, err, "changed since you read it")
}

func TestSectionEdits(t *testing.T) {
	ana := withPlan(t)
	for _, step := range []struct {
		edit.SectionEdit
		want string
	}{
		{edit.SectionEdit{Action: edit.ReplaceSection, Heading: "Limit", Text: "Five."}, "## Limit\n\nFive.\n\n## Owner\n\nNobody.\n"},
		{edit.SectionEdit{Action: edit.DropSection, Heading: "Limit"}, "## Owner\n\nNobody.\n"},
		{edit.SectionEdit{Action: edit.AppendSection, Heading: "Notes", Text: "None."}, "## Owner\n\nNobody.\n\n## Notes\n\nNone.\n"},
	} {
		wb.Must(edit.EditSection(t.Context(), ana.Home, nil, wb.Concept("plan"), step.SectionEdit))
		wb.Same(t, ana.Page("plan").Body, step.want)
	}
}

func TestMoveTakesTheLinksAlong(t *testing.T) {
	ana := withPlan(t)
	ana.Write("notes", "---\nrelated: [Plan]\n---\n[[plan]], [it](PLAN.md) and `[[plan]]`.\n")
	moved := wb.Must(edit.Move(t.Context(), ana.Home, wb.Concept("plan"), page.Ref{Type: page.Entity, Slug: "goal"}))
	wb.Same(t, wb.Slugs(moved.Relinked), "notes")
	wb.Same(t, ana.Page("notes").Related, "[goal]")
	wb.Same(t, ana.Page("notes").Body, "[[goal]], [it](../entities/goal.md) and `[[plan]]`.\n")
}

func TestRemovedPageComesBackUntilItIsForgotten(t *testing.T) {
	ana, ctx, ref := withPlan(t), t.Context(), wb.Concept("plan")
	wb.Same(t, wb.Must(edit.Remove(ctx, ana.Home, ref)).Shared, "false")
	wb.Must(edit.Restore(ctx, ana.Home, wb.Must(edit.FindPast(ctx, ana.Home, "plan", "")), ""))
	wb.Same(t, ana.Page("plan").Body, plan)

	wb.Must(edit.Remove(ctx, ana.Home, ref))
	wb.Must(edit.Forget(ctx, ana.Home, ref))
	_, err := edit.FindPast(ctx, ana.Home, "plan", "")
	wb.Refused(t, err, "no page")
}

func TestReadOnlySourceRefusesEveryEdit(t *testing.T) {
	team, ana, _ := wb.Pair(t, plan)
	s, ctx, ref := team.Mount("platform", true), t.Context(), wb.Concept("plan")
	l, file := library.New(ana.Host, s), wb.Must(s.Files.Read(ref))
	errorOf := func(_ any, err error) error { return err }
	draft := wb.Must(page.Parse(wb.Concept("new"), []byte("Text.\n")))
	ana.WriteFile("docs/adr.md", "# A decision\n\nText.\n")
	for name, err := range map[string]error{
		"write":    errorOf(edit.Write(ctx, l, nil, edit.WriteRequest{Slug: "new", Type: "concept", Body: "Text.\n"})),
		"rewrite":  errorOf(edit.Write(ctx, l, nil, edit.WriteRequest{Slug: "plan", Type: "concept", Body: "Text.\n"})),
		"many":     errorOf(edit.WriteMany(ctx, s, []edit.Draft{{Page: draft}}, false)),
		"section":  errorOf(edit.EditSection(ctx, s, nil, ref, edit.SectionEdit{Action: edit.DropSection, Heading: "Owner"})),
		"metadata": errorOf(edit.SetMetadata(ctx, l, nil, ref, edit.Metadata{Summary: new("Mine")})),
		"editor":   errorOf(edit.SaveEdited(ctx, s, ref, file, append(slices.Clone(file), "More.\n"...))),
		"verify":   errorOf(edit.Verify(ctx, l, ref, edit.Repin{Code: []string{"trial.go"}})),
		"move":     errorOf(edit.Move(ctx, s, ref, wb.Concept("new"))),
		"remove":   errorOf(edit.Remove(ctx, s, ref)),
		"restore":  errorOf(edit.Restore(ctx, s, wb.Must(edit.FindPast(ctx, s, "plan", "")), "")),
		"import":   errorOf(importer.Import(ctx, l, importer.Request{Dir: filepath.Join(ana.Host.Root, "docs")})),
		"push":     errorOf(teamsync.Prepare(ctx, s, teamsync.PushRequest{})),
	} {
		wb.Refused(t, fmt.Errorf("%s: %w", name, err), "read-only")
	}
	wb.Same(t, string(wb.Must(s.Files.Read(ref))), string(file))
	wb.Same(t, len(wb.Must(s.Files.Scan()).Files), "1")

	ana.Write("plan", "Newer.\n")
	ana.Push()
	wb.Same(t, wb.Slugs(wb.Must(teamsync.Pull(ctx, s, false)).Updated), "plan")
}
