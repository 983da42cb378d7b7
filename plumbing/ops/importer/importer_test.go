package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/plumbing/ops/importer"
	"gitctx/plumbing/page"
	wb "gitctx/tests/workbench"
)

func withDecisions(t *testing.T) (*wb.Clone, func(importer.Request) []string) {
	ana := wb.NewTeam(t).Join("ana")
	ana.WriteFile("adr/Use Polling.md", "# Use polling\n\n## Status\n\nSuperseded by [queues](queues.md)\n\n## Decision\n\nWe poll.\n")
	ana.WriteFile("adr/queues.md", "# Use queues\n\n## Decision\n\nWe queue. See [polling](Use%20Polling.md) and [more](gone.md).\n")
	ana.Commit("Decide")
	return ana, func(request importer.Request) (outcomes []string) {
		request.Dir, request.Type = filepath.Join(ana.Host.Root, "adr"), page.Concept
		for _, file := range wb.Must(importer.Import(t.Context(), ana.Library, request)) {
			outcomes = append(outcomes, fmt.Sprint(file.Outcome, file.DeadLinks))
		}
		return outcomes
	}
}

func TestImportCarriesLinksAndSuccession(t *testing.T) {
	ana, run := withDecisions(t)
	wb.Same(t, run(importer.Request{DryRun: true}), "[new[] new[gone.md]]")
	wb.Same(t, len(wb.Must(ana.Home.Files.Scan()).Files), "0")

	wb.Same(t, run(importer.Request{}), "[new[] new[gone.md]]")
	wb.Same(t, ana.Page("queues").Supersedes, "[use-polling]")
	wb.Same(t, ana.Page("use-polling").Summary, "Use polling (superseded) — We poll")
	wb.Same(t, wb.Slugs(wb.Must(ana.Home.Catalog.Neighbours(t.Context(), wb.Concept("use-polling"))).Backlinks), "queues")
}

func TestImportAgainUpdatesOnlyWhatNobodyEdited(t *testing.T) {
	ana, run := withDecisions(t)
	run(importer.Request{})
	ana.Replace("queues", "## Decision", "Edited here.\n\n## Decision")
	ana.WriteFile("adr/Use Polling.md", "# Use polling\n\nWe polled.\n")
	ana.WriteFile("adr/queues.md", "# Use queues\n\nWe still queue.\n")
	ana.Commit("Reword")
	wb.Same(t, run(importer.Request{}), "[updated[] skipped[]]")
	wb.Same(t, strings.Contains(ana.Page("queues").Body, "Edited here."), "true")
	wb.Same(t, run(importer.Request{}), "[unchanged[] skipped[]]")
}
