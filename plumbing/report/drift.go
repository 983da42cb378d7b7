package report

import (
	"cmp"
	"fmt"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
)

// driftMark says in a list that the server has moved on.
func driftMark(d *catalog.Drift) string {
	switch {
	case d == nil:
		return ""
	case d.LateSave && d.SupersededBy != page.Ref{}:
		return " [superseded by " + string(d.SupersededBy.Slug) + ", which says this; pull]"
	case d.SupersededBy != page.Ref{}:
		return " [superseded on the server by " + string(d.SupersededBy.Slug) + ", which says this; pull]"
	case d.RenamedTo != page.Ref{}:
		return " [renamed on the server to " + string(d.RenamedTo.Slug) + "; pull]"
	case d.Deleted:
		return " [deleted on the server]"
	case d.Conflict:
		return " [in conflict with the server, which says this]"
	case d.LateSave:
		return " [saved from an older copy; merged, it says this; pull]"
	}
	return " [newer on the server, which says this; pull]"
}

// conclusion is the latest that we know of a page, so never one that the server has retracted.
func conclusion(e catalog.Entry) string {
	if e.Drift != nil {
		return e.Drift.Summary
	}
	return e.Summary
}

func driftSentence(r *library.Reading) string {
	d, what, advice := r.Drift, "changed this page", "This is the older, local version: call ctx_pull or run `git ctx pull`."
	switch {
	case d.LateSave:
		return fmt.Sprintf("%s was saved from a copy made before its last change, so this text is out of date. Call ctx_pull or run `git ctx pull` to merge them.",
			cmp.Or(d.SupersededBy, r.Page.Ref).Path())
	case d.SupersededBy != page.Ref{}:
		what = "superseded this page with " + string(d.SupersededBy.Slug)
	case d.RenamedTo != page.Ref{}:
		what = "renamed this page to " + string(d.RenamedTo.Slug)
	case d.Deleted:
		what = "deleted this page"
	}
	if d.Conflict {
		advice = "This is the local version, which conflicts with that: ctx_pull or `git ctx resolve` shows both."
	}
	sections := ""
	if d.Sections != "" {
		sections = " (" + brief(d.Sections, 300) + ")"
	}
	return fmt.Sprintf("%s %s on the server at %s%s. %s",
		brief(r.DriftedBy.Author, 80), what, r.DriftedBy.Time.UTC().Format("2006-01-02 15:04 MST"), sections, advice)
}
