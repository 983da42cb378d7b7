package merge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/sys/lists"
)

func (m *merger) fields(base, mine, theirs *page.Page) *page.Page {
	// What a tool stamps on a page is never worth a conflict: the later side has it.
	later, earlier := mine, theirs
	if theirs.Updated.After(mine.Updated) {
		later, earlier = theirs, mine
	}
	merged := &page.Page{
		Ref:        mine.Ref,
		Author:     cmp.Or(theirs.Author, mine.Author),
		Created:    created(base.Created, mine.Created, theirs.Created),
		Updated:    cmp.Or(later.Updated, base.Updated),
		Sources:    set(base.Sources, mine.Sources, theirs.Sources, itself),
		Related:    set(base.Related, mine.Related, theirs.Related, itself),
		Tags:       set(base.Tags, mine.Tags, theirs.Tags, strings.ToLower),
		Supersedes: set(base.Supersedes, mine.Supersedes, theirs.Supersedes, itself),
		Code:       set(base.Code, mine.Code, theirs.Code, anchorRef),
	}
	if base.Author != "" {
		merged.Author = m.value("author", base.Author, cmp.Or(mine.Author, base.Author), cmp.Or(theirs.Author, base.Author))
	}
	merged.Agent, _ = pick(base.Agent, cmp.Or(later.Agent, base.Agent), cmp.Or(earlier.Agent, base.Agent))
	merged.Summary = m.value("reasoning_summary", base.Summary, mine.Summary, theirs.Summary)
	repin(merged.Code, base.Code, later.Code, earlier.Code)
	merged.Extra = m.extra(base.Extra, mine.Extra, theirs.Extra)
	return merged
}

func itself(s string) string         { return s }
func anchorRef(a page.Anchor) string { return a.Ref }
func fieldKey(f page.Field) string   { return f.Key }

func (m *merger) value(key, base, mine, theirs string) string {
	value, clean := pick(base, mine, theirs)
	if clean {
		return value
	}
	where := "field " + key
	m.conflict(Conflict{where, base, mine, theirs}, change{part: where})
	if m.favor == Theirs {
		return theirs
	}
	return mine
}

func created(base, mine, theirs time.Time) time.Time {
	switch {
	case mine.IsZero() || mine.Equal(base):
		return cmp.Or(theirs, base)
	case theirs.IsZero() || theirs.Equal(base) || mine.Before(theirs):
		return mine
	}
	return theirs
}

// set keeps the items that both sides have and those that either side added.
func set[T comparable](base, mine, theirs []T, key func(T) string) []T {
	if slices.Equal(theirs, base) {
		return slices.Clone(mine)
	}
	inBase, inMine, inTheirs := lists.ByKey(base, key), lists.ByKey(mine, key), lists.ByKey(theirs, key)
	var merged []T
	done := map[string]bool{}
	for _, item := range slices.Concat(theirs, mine) {
		k := key(item)
		_, old := inBase[k]
		_, own := inMine[k]
		_, other := inTheirs[k]
		if !done[k] && (!old || own && other) {
			merged, done[k] = append(merged, item), true
		}
	}
	return merged
}

// repin gives each anchor its newest pin. One written without a pin keeps the old.
func repin(anchors, base, later, earlier []page.Anchor) {
	old, first, second := lists.ByKey(base, anchorRef), lists.ByKey(later, anchorRef), lists.ByKey(earlier, anchorRef)
	for i, a := range anchors {
		was := cmp.Or(old[a.Ref], page.Anchor{Ref: a.Ref})
		pinned := func(side page.Anchor) page.Anchor {
			if side.Commit == "" && side.Fingerprint == "" {
				return was
			}
			return side
		}
		anchors[i], _ = pick(was, pinned(first[a.Ref]), pinned(second[a.Ref]))
	}
}

func (m *merger) extra(base, mine, theirs []page.Field) []page.Field {
	old, own, other := lists.ByKey(base, fieldKey), lists.ByKey(mine, fieldKey), lists.ByKey(theirs, fieldKey)
	var merged []page.Field
	done := map[string]bool{}
	for _, f := range slices.Concat(theirs, mine) {
		if done[f.Key] {
			continue
		}
		done[f.Key] = true
		if line := m.value(f.Key, fieldText(old[f.Key]), fieldText(own[f.Key]), fieldText(other[f.Key])); line != "" {
			f.YAML = strings.TrimPrefix(line, f.Key+": ")
			merged = append(merged, f)
		}
	}
	return merged
}

// fieldText tells a key with no value from a missing one, which is "".
func fieldText(f page.Field) string {
	if f == (page.Field{}) {
		return ""
	}
	return f.Key + ": " + f.YAML
}

// fieldsApart lists what only one page or the other says in its frontmatter.
func fieldsApart(mine, theirs *page.Page) (own, other string) {
	content := func(p *page.Page) *page.Page {
		c := &page.Page{
			Sources: p.Sources, Related: p.Related, Tags: page.NormalizeTags(p.Tags),
			Summary: p.Summary, Supersedes: p.Supersedes, Extra: p.Extra,
		}
		for _, a := range p.Code {
			c.Code = append(c.Code, page.Anchor{Ref: a.Ref})
		}
		return c
	}
	var a, b strings.Builder
	for _, f := range diff.Compare(content(mine), content(theirs)).Fields {
		if value := f.Before(); value != "" {
			a.WriteString(f.Key + ": " + value + "\n")
		}
		if value := f.After(); value != "" {
			b.WriteString(f.Key + ": " + value + "\n")
		}
	}
	return a.String(), b.String()
}
