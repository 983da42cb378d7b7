package report

import (
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/ops/importer"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Import lists each file that is not unchanged, then the totals.
func Import(files []importer.File, dryRun bool) string {
	var out strings.Builder
	count, deadLinks := map[importer.Outcome]int{}, 0
	for _, f := range files {
		count[f.Outcome]++
		deadLinks += len(f.DeadLinks)
		if f.Outcome == importer.Unchanged {
			continue
		}
		line := f.File
		if f.Path != "" {
			line += " -> " + f.Path
		}
		if f.Reason != "" {
			line += ": " + f.Reason
		}
		fmt.Fprintf(&out, "  %-9s %s\n", "["+strings.ToUpper(string(f.Outcome))+"]", invisible.OneLine(line))
		if lost := slices.DeleteFunc(slices.Clone(f.DeadLinks), func(link string) bool { return !markdown.IsAttachment(link) }); len(lost) > 0 {
			fmt.Fprintf(&out, "  %9s not in this repository, and not copied: %s\n", "", frame.Line(strings.Join(lost, ", "), 1000))
		}
	}
	verb, written := "Imported", count[importer.New]+count[importer.Updated]
	if dryRun {
		verb = "Would import"
	}
	fmt.Fprintf(&out, "%s %d page(s): %d new, %d updated; %d unchanged, %d skipped\n", verb, written,
		count[importer.New], count[importer.Updated], count[importer.Unchanged], count[importer.Skipped])
	if written > 0 && !dryRun {
		if deadLinks > 0 {
			fmt.Fprintf(&out, "%d link(s) point to files that were not imported; `git ctx lint` lists them.\n", deadLinks)
		}
		out.WriteString("Share them with `git ctx push`.\n")
	}
	return frame.Plain(out.String())
}
