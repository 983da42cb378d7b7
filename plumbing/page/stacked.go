package page

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Unstack takes the keys of any frontmatter that opens the body, as a template
// or a plug-in leaves it below a note's own. Lists are joined; of other values
// the upper one wins. parse reads one block and what follows it.
func (p *Page) Unstack(parse func(data []byte) *Page) {
	const mostBlocks = 8
	for range mostBlocks {
		if !strings.HasPrefix(strings.TrimSpace(p.Body), "---") {
			return
		}
		// "Note: ..." between two rulers is prose.
		entries, _, _ := readDocument([]byte(p.Body))
		if !slices.ContainsFunc(entries, func(e entry) bool { return strings.IndexFunc(e.key, unicode.IsLower) == 0 }) {
			return
		}
		lower := parse([]byte(p.Body))
		if lower == nil {
			return
		}
		p.Absorb(lower)
	}
}

// Absorb takes the body of other, and the keys that p lacks.
func (p *Page) Absorb(other *Page) {
	p.Fill(other)
	p.Summary, p.Body = cmp.Or(p.Summary, other.Summary), other.Body
	p.Tags, p.Code = NormalizeTags(append(p.Tags, other.Tags...)), append(p.Code, other.Code...)
	p.Sources, p.Related = cleanList(append(p.Sources, other.Sources...)), cleanList(append(p.Related, other.Related...))
	p.Supersedes = cleanList(append(p.Supersedes, other.Supersedes...))
	has := map[string]bool{}
	for _, field := range p.Extra {
		has[field.Key] = true
	}
	for _, field := range other.Extra {
		if !has[field.Key] {
			p.Extra = append(p.Extra, field)
		}
	}
	p.KeepMark(other)
}
