package merge

import (
	"cmp"
	"slices"
	"strings"

	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/sys/lists"
)

// edit is one side's change to some lines of the base.
type edit struct {
	diff.Edit
	side Favor
}

func (e edit) inserts() bool { return e.Start == e.End }
func (e edit) deletes() bool { return len(e.Lines) == 0 }

func (e edit) change(part string) change { return change{part, e.Start + e.End} }

// cluster is edits that must be decided together, over the base lines [start, end).
type cluster struct {
	start, end int
	edits      []edit
}

// clusters groups the edits that overlap, and those that touch and are tied.
func clusters(edits []edit, tied func(a, b edit) bool) []cluster {
	slices.SortStableFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	var all []cluster
	var latest [2]*edit
	for i, e := range edits {
		facing := latest[1-e.side]
		latest[e.side] = &edits[i]
		if n := len(all) - 1; n >= 0 && (e.Start < all[n].end || facing != nil && facing.End == e.Start && tied(*facing, e)) {
			all[n].end, all[n].edits = max(all[n].end, e.End), append(all[n].edits, e)
		} else {
			all = append(all, cluster{e.Start, e.End, []edit{e}})
		}
	}
	return all
}

// as gives the cluster's lines as one side has them.
func (c cluster) as(side Favor, base []string) []string {
	var lines []string
	at := c.start
	for _, e := range c.edits {
		if e.side == side {
			lines, at = append(append(lines, base[at:e.Start]...), e.Lines...), e.End
		}
	}
	return append(lines, base[at:c.end]...)
}

// apply replaces each cluster of base with what decide makes of it. Decide is
// asked only when both sides changed the cluster, and differently.
func apply(base []string, all []cluster, decide func(c cluster, mine, theirs []string) string) string {
	var b strings.Builder
	at := 0
	for _, c := range all {
		b.WriteString(strings.Join(base[at:c.start], ""))
		mine, theirs := c.as(Mine, base), c.as(Theirs, base)
		text, clean := pick(strings.Join(base[c.start:c.end], ""), strings.Join(mine, ""), strings.Join(theirs, ""))
		if !clean {
			text = decide(c, mine, theirs)
		}
		b.WriteString(text)
		at = c.end
	}
	b.WriteString(strings.Join(base[at:], ""))
	return b.String()
}

// mergeApart is git's merge: it fails when differing edits overlap or touch.
func mergeApart(base, mine, theirs string) (text string, clean bool) {
	old := diff.Split(base)
	var edits []edit
	for side, body := range []string{Mine: mine, Theirs: theirs} {
		for _, e := range diff.Edits(old, diff.Split(body)) {
			edits = append(edits, edit{e, Favor(side)})
		}
	}
	clean = true
	text = apply(old, clusters(edits, func(a, b edit) bool { return true }), func(cluster, []string, []string) string {
		clean = false
		return ""
	})
	return text, clean
}

// lines merges one section. Unlike git, it accepts edits to neighbouring lines
// and additions at one place, except in code, where lines depend on each other.
func (m *merger) lines(where, part string, base []string, mine, theirs string) string {
	code := inCode(base)
	tied := func(a, b edit) bool {
		switch {
		case code[b.Start], a.inserts() && b.inserts():
			return true
		case a.inserts() && b.deletes():
			return !standsAlone(a.Lines)
		case a.deletes() && b.inserts():
			return !standsAlone(b.Lines)
		}
		return shareLine(a.Lines, b.Lines)
	}
	edits := append(fineEdits(base, mine, Mine), fineEdits(base, theirs, Theirs)...)
	return apply(base, clusters(edits, tied), func(c cluster, own, other []string) string {
		if !code[c.start] && !slices.ContainsFunc(c.edits, func(e edit) bool { return !e.deletes() }) {
			return ""
		}
		if !code[c.start] && c.start == c.end {
			if lines, ok := bothAdditions(own, other, true); ok {
				return strings.Join(lines, "")
			}
		}
		var disputed []change
		for _, e := range c.edits {
			if e.side == Theirs {
				disputed = append(disputed, e.change(part))
			}
		}
		return m.decide(Conflict{where, strings.Join(base[c.start:c.end], ""), strings.Join(own, ""), strings.Join(other, "")}, disputed...)
	})
}

// fineEdits cuts each edit into the lines that were reworded, one by one, and
// the rest. "Reworded a bullet and added one" is then two edits, of which the
// other side may dispute just one.
func fineEdits(base []string, text string, side Favor) []edit {
	var edits []edit
	for _, e := range diff.Edits(base, diff.Split(text)) {
		for e.Start < e.End && len(e.Lines) > 0 && diff.Reworded(base[e.Start], e.Lines[0]) {
			edits = append(edits, edit{diff.Edit{Start: e.Start, End: e.Start + 1, Lines: e.Lines[:1]}, side})
			e.Start, e.Lines = e.Start+1, e.Lines[1:]
		}
		var tail []edit
		for n := len(e.Lines) - 1; e.Start < e.End && n >= 0 && diff.Reworded(base[e.End-1], e.Lines[n]); n-- {
			tail = append(tail, edit{diff.Edit{Start: e.End - 1, End: e.End, Lines: e.Lines[n:]}, side})
			e.End, e.Lines = e.End-1, e.Lines[:n]
		}
		if e.Start < e.End || len(e.Lines) > 0 {
			tail = append(tail, edit{e, side})
		}
		slices.Reverse(tail)
		edits = append(edits, tail...)
	}
	return edits
}

func shareLine(a, b []string) bool {
	inA := lists.ByKey(a, itself)
	return slices.ContainsFunc(b, func(line string) bool { return !diff.Blank(inA[line]) })
}
