package report

import (
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/text/frame"
)

// conflictsLimit leaves room for the report of the pull or push beside it.
const conflictsLimit = 18_000

// MergeRequired shows a model as many conflicts as fit. Whole is those that it
// has now seen in full, and so may resolve.
func MergeRequired(conflicts []source.Conflict) (text string, whole []source.Conflict) {
	if len(conflicts) == 0 {
		return "", nil
	}
	candidates := firstFew(conflicts)
	for _, c := range candidates {
		if longer, fits := mergeRequired(append(slices.Clip(whole), c), len(conflicts)); fits {
			text, whole = longer, append(whole, c)
		}
	}
	if len(whole) == 0 {
		text, _ = mergeRequired(candidates[:1], len(conflicts))
	}
	return text, whole
}

func mergeRequired(shown []source.Conflict, total int) (text string, fits bool) {
	b := frame.Builder{Limit: conflictsLimit}
	b.Open(frame.MergeRequired)
	b.Printf("%d page(s) cannot be pushed until resolved; pushing again does not help. Your files are unchanged.", total)
	b.Printf("For each, write text that honours both sides (ctx_edit_page or ctx_write_page), or take one side with " +
		"ctx_edit_page and resolve: mine or theirs. The server's other changes are merged in for you. " +
		"If the two sides contradict each other, ask the user.")
	if more := total - len(shown); more > 0 {
		b.Printf("%d of them did not fit here: resolve these, then call ctx_pull.", more)
	}
	addConflicts(&b, shown)
	return b.Render()
}

// FramedConflicts is for a command line that a model may be reading.
func FramedConflicts(conflicts []source.Conflict) string {
	var b frame.Builder
	shown := firstFew(conflicts)
	addConflicts(&b, shown)
	if more := len(conflicts) - len(shown); more > 0 {
		b.Printf("... and %d more", more)
	}
	return b.String()
}

func addConflicts(b *frame.Builder, conflicts []source.Conflict) {
	b.DataBanner("the conflicting parts")
	b.More("too long to resolve here: ask the user to run `git ctx resolve` in a terminal")
	for _, c := range conflicts {
		b.Printf("PAGE %s", conflictTitle(c))
		for _, part := range c.Served {
			b.Printf("PART %s", frame.Line(part.Where, 200))
			for _, side := range sidesOf(part) {
				b.Printf("--- %s", side.name)
				b.Verbatim(side.text)
			}
		}
	}
}

func firstFew(conflicts []source.Conflict) []source.Conflict {
	return conflicts[:min(len(conflicts), int(FewRows))]
}

// Conflict shows a person one conflict, whole.
func Conflict(c source.Conflict) string {
	l := &listing{}
	l.line("%s", conflictTitle(c))
	for _, part := range c.Parts {
		l.line("@@ %s", frame.Line(part.Where, 200))
		for _, side := range sidesOf(part) {
			l.line("--- %s", side.name)
			for line := range strings.Lines(side.text) {
				l.line("    %s", strings.TrimSuffix(line, "\n"))
			}
		}
	}
	return l.String()
}

func conflictTitle(c source.Conflict) string {
	title := fmt.Sprintf("%s: %s", c.Path(), c.Kind)
	if c.File != c.Ref {
		title += "; renamed here to " + c.File.Path()
	}
	if !c.By.Hash.IsZero() {
		title += fmt.Sprintf("; on the server by %s, %s (%.8s)", frame.Line(c.By.Author, 80), localTime(c.By.Time), c.By.Hash)
	}
	return title
}

type conflictSide struct{ name, text string }

func sidesOf(part merge.Conflict) []conflictSide {
	sides := []conflictSide{{"base", part.Base}, {"local (mine)", part.Mine}, {"server (theirs)", part.Theirs}}
	for i, side := range sides {
		if side.text == "" {
			sides[i].name += ": nothing"
		}
	}
	return sides
}
