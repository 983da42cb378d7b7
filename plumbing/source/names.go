package source

import (
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
)

// CaseNames finds pages that would be one file on macOS and Windows.
type CaseNames map[page.Ref][2]page.Slug

func folded(ref page.Ref) page.Ref {
	return page.Ref{Type: ref.Type, Slug: page.Slug(strings.ToLower(string(ref.Slug)))}
}

// Add records that a page exists.
func (n CaseNames) Add(ref page.Ref) {
	key := folded(ref)
	if known := n[key]; known[0] != ref.Slug {
		n[key] = [2]page.Slug{ref.Slug, known[0]}
	}
}

// Check refuses a name that differs from a recorded one only by case.
func (n CaseNames) Check(ref page.Ref) error {
	for _, other := range n[folded(ref)] {
		if other != "" && other != ref.Slug {
			return fault.New(fault.Usage, "use that page's slug, or another name", "page: invalid slug %q: it differs from %q only by case", ref.Slug, other)
		}
	}
	return nil
}
