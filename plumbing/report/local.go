package report

import (
	"slices"

	"gitctx/plumbing/ops/teamsync"
)

const serverKeepsCopy = "The server keeps its copy of what was shared before; `git ctx rm` and a push delete that."

func (l *listing) local(heading string, pages []teamsync.LocalPage) {
	if len(pages) == 0 {
		return
	}
	l.line("%s:", heading)
	l.rows(len(pages), func(i int) string {
		if pages[i].Shared {
			return pages[i].Path() + "  (shared before)"
		}
		return pages[i].Path()
	})
	if slices.ContainsFunc(pages, func(p teamsync.LocalPage) bool { return p.Shared }) {
		l.line(serverKeepsCopy)
	}
}
