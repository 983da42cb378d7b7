package report

import (
	"strings"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/page"
	"gitctx/plumbing/text/frame"
)

// Written says what a write did, and what its author may not have meant.
func Written(w *edit.Written) string {
	l := &listing{most: FewRows}
	if w.Warning == "" {
		l.line("Wrote %s", w.Path())
	} else {
		l.line("Wrote %s (warning: %s)", w.Path(), frame.Line(w.Warning, 600))
	}
	if w.Unchanged {
		l.line("The page already had this content.")
	}
	if w.Revived {
		l.line("The page had been deleted or renamed since you read it, so this is a new one. Delete it if that was not meant.")
	}
	if w.Merged {
		l.line("The page had changed since you read it, and now has both changes.")
	}
	if w.Shared {
		l.line("It is private or a draft, so no push sends it. " + serverKeepsCopy)
	} else if w.Local {
		l.line("It is private or a draft, so no push sends it.")
	}
	if w.Resolved {
		l.line("This resolved its conflict: it can be pushed.")
	}
	if w.InConflict {
		l.line("It is still in conflict, and cannot be pushed until that is resolved.")
	}
	if w.AddedSection != "" {
		l.line("The page had no section %q, so it was added at the end.", frame.Line(w.AddedSection, 100))
	}
	if len(w.RemovedSections) > 0 {
		l.line("Removed sections: %s (`git ctx restore %s` has the earlier version)", frame.Line(strings.Join(w.RemovedSections, ", "), 1000), w.Slug)
	}
	if len(w.Similar) > 0 {
		l.line("Possible duplicates; consider improving one of these instead:")
		l.rows(len(w.Similar), func(i int) string { return w.Similar[i].Path })
	}
	return l.String()
}

// CurrentText follows a refused write, so that the next one can succeed. It is
// whole unless the page is too long for that.
func CurrentText(current *page.Page) (text string, whole bool) {
	b := frame.Builder{Limit: frame.DefaultLimit - 2000}
	b.Printf("Its current text follows. Write again, and keep what should stay.")
	b.PageBanner(current.Author, current.Agent, "")
	b.Data(current.Body)
	if text, whole = b.Render(); whole {
		return text, true
	}
	return "It is too long to show here. Read a section with ctx_read and change it with ctx_edit_page, or pass replace: true to discard all of it.\n", false
}

// Removed says what rm did, and how to take it back.
func Removed(r *edit.Removed) string {
	l := &listing{}
	l.line("Removed %s (`git ctx restore %s` brings it back)", r.Path(), r.Slug)
	if r.Shared {
		l.line("The team keeps it until you push the deletion.")
	}
	l.warning(r.Warning)
	return l.String()
}

// Moved says what mv did.
func Moved(m *edit.Moved, most Rows) string {
	l := &listing{most: most}
	l.line("Renamed %s to %s", m.From.Path(), m.To.Path())
	l.group("Updated the links in", m.Relinked)
	l.warning(m.Warning)
	return l.String()
}

// Versions lists what restore can bring back.
func Versions(past *edit.Past) string {
	if len(past.Versions) == 0 {
		return past.Path() + " has no earlier versions\n"
	}
	l := &listing{}
	for _, v := range past.Versions {
		origin := frame.Line(v.Author+" — "+v.Subject, 300)
		if v.Local {
			origin = "kept on this machine"
		}
		if v.Current {
			origin += " (current)"
		}
		l.line("%.8s  %s  %s", v.Rev, localTime(v.Time), origin)
	}
	l.line("Bring one back with `git ctx restore %s --from REV`.", past.Slug)
	return l.String()
}
