package document

import (
	"slices"
	"strconv"
	"strings"

	"gitctx/plumbing/text/markdown"
)

var (
	inForce    = []string{"accepted", "approved", "implemented", "adopted", "decided", "final", "active", "done", "completed", "provisional"}
	notInForce = []string{"proposed", "draft", "pending", "postponed", "deferred", "rejected", "declined", "withdrawn", "abandoned"}
	retired    = []string{"reverted", "deprecated", "superseded", "obsolete", "replaced", "retired"}

	// crossedOut matches what a status no longer says, or never did: templates list the choices with bars.
	crossedOut = phrase(`(?m)^[^|\n]*\| .*$|^[^\[\n]*\|.*$|~~[^~]*~~|<(del|s)>.*?</(del|s)>|^\s*[-*+] \[ \].*$|\[x\]|^\W*status\W*:`)
	succession = phrase(`\b(?:(not|partly|partially|be|may|will|would)\W+)?(?:(super[sc]ed+ed|replaced|obsoleted|deprecated)[\W_]+(?:on \S+ )?(?:by|with|in favou?r of)` +
		`|super[sc]edes|replaces|obsoletes)\b(\W+(?:in )?parts?\b)?`)
	numbered = phrase(`^\W*(?:and\W+)?(?:[a-z]{2,8}[-_ #]{0,2})?(\d{1,6})(?:$|[^-/.\d]|[-.](?:$|\D))`)
)

func (d *Document) statusText() string {
	return crossedOut().ReplaceAllString(d.fields.get("status", "current status", "decision status", "adr status", "state"), "")
}

// Status is one word in lower case, or none. A rejected proposal must never read as a decision.
func (d *Document) Status() string {
	paragraphs := markdown.Paragraphs(d.statusText())
	// Templates leave their advice in quotations.
	at := max(0, slices.IndexFunc(paragraphs, func(p markdown.Paragraph) bool { return !p.Nested }))
	if _, successors := d.references(); len(successors) > 0 {
		return "superseded"
	}
	for _, p := range paragraphs[at:] {
		word, _, _ := strings.Cut(strings.Replace(labelOf(p.Text), "superc", "supers", 1), " ")
		if slices.Contains(slices.Concat(inForce, notInForce, retired), word) {
			return word
		}
	}
	return ""
}

// Reference names another document: by a link or a name, by its number in the series, or both.
type Reference struct {
	Target string
	Wiki   bool // the target is a name rather than a path
	Number int  // 0 for none
}

// Succession gives the documents that this one retires, and those that retire it.
// A proposal retires nothing until it is accepted.
func (d *Document) Succession() (supersedes, supersededBy []Reference) {
	if supersedes, supersededBy = d.references(); slices.Contains(notInForce, d.Status()) {
		supersedes = nil
	}
	return supersedes, supersededBy
}

func (d *Document) references() (supersedes, supersededBy []Reference) {
	const readBytes = 4 << 10
	said := []string{d.statusText()}
	for _, label := range [...]string{"supersedes", "supercedes", "replaces", "obsoletes", "superseded by", "superceded by", "replaced by", "obsoleted by"} {
		if value := d.fields[label]; value != "" {
			said = append(said, label+" "+strings.ReplaceAll(value, "\n", ", "))
		}
	}
	for line := range strings.Lines(withoutCode(d.outline.lead())) {
		line = strings.TrimLeftFunc(line, notLetter)
		if at := succession().FindStringIndex(line[:min(len(line), 40)]); at != nil && at[0] == 0 && strings.EqualFold(line[:5], "super") {
			said = append(said, line)
		}
	}
	text := strings.Join(said, "\n\n")
	for paragraph := range strings.SplitSeq(text[:min(len(text), readBytes)], "\n\n") {
		verbs := succession().FindAllStringSubmatchIndex(paragraph, -1)
		for i, verb := range verbs {
			object := paragraph[verb[1]:]
			if i+1 < len(verbs) {
				object = paragraph[verb[1]:verbs[i+1][0]]
			}
			switch hedged, passive := verb[2] >= 0 || verb[6] >= 0, verb[4] >= 0; {
			case hedged:
			case passive:
				supersededBy = append(supersededBy, ReferencesIn(object)...)
			default:
				supersedes = append(supersedes, ReferencesIn(object)...)
			}
		}
	}
	return supersedes, supersededBy
}

var (
	leadingLink = phrase(`^[^\pL\pN\[]*(?:and\W+?|the\W+?)?(\[\[[^\]]+\]\]|\[[^\]]*\]\([^)]*\))`)
	leadingFile = phrase(`^[\s:,*"'` + "`" + `]*([\pL\pN./_-]*(?:[\pL\pN]\.(?:md|rst|adoc)\b|\d-\pL[\pL\pN_-]*))`)
)

// ReferencesIn reads the list of documents that text starts with. It stops at
// other words, since a "see also" after them names no successor.
func ReferencesIn(text string) (found []Reference) {
	for {
		var r Reference
		m := leadingLink().FindStringSubmatch(text)
		if m != nil {
			if links := markdown.Links(m[1]); len(links) > 0 {
				r = Reference{Target: links[0].Path(), Wiki: links[0].Wiki}
			}
			r.Number = NumberOf(markdown.Plain(m[1]))
		} else if m = leadingFile().FindStringSubmatch(text); m != nil {
			r = Reference{Target: m[1], Wiki: true, Number: NumberOf(m[1])}
		} else if m = numbered().FindStringSubmatch(text); m != nil {
			r.Number = NumberOf(m[1])
		} else {
			return found
		}
		if r != (Reference{}) {
			found = append(found, r)
		}
		if text = text[len(m[0]):]; strings.HasSuffix(m[0], ".") || strings.HasPrefix(text, ".") {
			return found
		}
	}
}

// NumberOf gives 12 for "0012-queues.md", "ADR-012" and "12. Queues", and 0 for a date or a name without a number.
func NumberOf(name string) (number int) {
	if m := numbered().FindStringSubmatch(name); m != nil {
		number, _ = strconv.Atoi(m[1]) // at most six digits
	}
	return number
}
