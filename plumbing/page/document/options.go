package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gitctx/plumbing/text/markdown"
)

const maxOptions, longestList = 100, 32 << 10

var (
	// Such a section has the chosen option among the others.
	listsAllOptions = phrase(`^((.* )?considered options|(considered|possible|candidate|evaluated|available|proposed) (options|solutions|approaches)` +
		`|options|(options|solutions|approaches) (considered|evaluated)|pros and cons of the (options|alternatives))$`)
	listsRejected = phrase(`rejected|ruled out|discarded|not chosen|other options`)
	optionLabel   = phrase(`\b(?:option|alternative|approach|solution|proposal) #?(\d+|[a-z])\b[\s.:)–—-]*`)
	endOfName     = phrase(`[:;,.] | [-–—(]|\.$`)
	markedChosen  = phrase(`[(\[]\W*(chosen|selected|accepted|preferred|recommended|adopted|winner|proposed|this (adr|proposal))\b[^)\]]{0,20}[)\]]` +
		`|(^|[-–—:.;] )(chosen|selected|accepted|adopted)( option)?(\W*$|[:.,;]| because)|[✅✔]` +
		`|\b(we (chose|choose|picked|selected|went with) (this|it)|this is (the|our) (chosen|selected|preferred))\b|^(we )?(chose|picked|selected|went with) `)
	picksFromList = phrase(`^\W*chosen option`)
	isNoOption    = phrase(`^((none|n/?a|tbd|pros|cons)\W*$|for more |(please )?see )`)
)

// option is one of the ways that a document weighs.
type option struct {
	name, text string
	place      int // in its section, from 1
	list       int // of the section; each answers a question of its own
}

// Rejected gives the options that a body ruled out, and never the one that it or its
// summary chose. It is false if the body has no section that lists any.
func Rejected(sections []markdown.Section, summary string) (rejected []string, listed bool) {
	o := outline(sections)
	var choices []string
	namesOne := false
	seen := map[string]bool{}
	for i := 0; i < len(o) && len(seen) < maxOptions; i++ {
		heading := labelOf(o[i].Heading)
		all, ruledOut := listsAllOptions().MatchString(heading), listsRejected().MatchString(heading)
		// A title is about its subject, as in "Rejected payments".
		isTitle := o[i].Level == 1 && o.title() == markdown.Plain(o[i].Heading) && len(o) > i+1
		if isTitle || !all && !ruledOut && !strings.Contains(heading, "alternative") || isDecision().MatchString(heading) {
			continue
		}
		options, end := o.optionsAt(i, all)
		if i = end - 1; len(options) > 0 && choices == nil {
			choices, namesOne = append([]string{}, o.choices(summary)...), picksFromList().MatchString(o.chosenOption())
		}
		chosen := chosenAmong(options, choices, ruledOut)
		// Where the winner is in the list and cannot be told, any of them may be it.
		if all || !ruledOut && namesOne {
			decided := map[int]bool{}
			for _, option := range options {
				decided[option.list] = decided[option.list] || chosen[option.place]
			}
			options = slices.DeleteFunc(options, func(o option) bool { return !decided[o.list] })
		}
		listed = listed || len(options) > 0
		for _, option := range options {
			key := labelOf(optionLabel().ReplaceAllString(option.name, "")) + strings.Map(keepDigit, option.name)
			if !seen[key] && !chosen[option.place] && !isNoOption().MatchString(option.text) {
				rejected = append(rejected, option.text)
			}
			seen[key] = true
		}
	}
	return rejected, listed
}

func keepDigit(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}

// optionsAt reads the section at i, and gives the index after its last subsection.
func (o outline) optionsAt(i int, all bool) (options []option, end int) {
	list := 0
	add := func(name, text string) {
		if len(options) < maxOptions {
			options = append(options, option{name, text, len(options) + 1, list})
		}
	}
	for end = i + 1; end < len(o) && o[end].Level > o[i].Level; end++ {
		heading := markdown.Plain(o[end].Heading)
		if o[end].Level > o[i+1].Level || isDecision().MatchString(labelOf(heading)) || isNoOption().MatchString(heading) {
			continue
		}
		if paragraphs := markdown.Paragraphs(o[end].Text); len(paragraphs) > 0 {
			add(heading, heading+": "+paragraphs[0].Text)
		} else {
			add(heading, heading)
		}
	}
	if len(options) > 0 && !optionLabel().MatchString(o[i].Heading) {
		return options, end
	}
	options = nil
	if optionLabel().MatchString(o[i].Heading) { // the section is one option
		heading := markdown.Plain(o[i].Heading)
		add(heading, strings.TrimSuffix(heading+": "+markdown.FirstSentence(underHeading(o[i])), ": "))
		return options, end
	}
	for _, text := range entriesOf(underHeading(o[i]), all) {
		if text == "" {
			list++
			continue
		}
		label := optionLabel().FindString(text)
		if !strings.HasPrefix(text, label) {
			label = ""
		}
		add(label+endOfName().Split(text[len(label):], 2)[0], text)
	}
	return options, end
}

var opensOption = phrase(`^(\*\*|__|(option|alternative) #?(\d+|[a-z])\b)`)

// entriesOf gives the rows, outer items and paragraphs of text. What is listed under one belongs to it.
// An empty entry stands for the words that lead into a list, as all prose does if itemsOnly and there are any.
func entriesOf(text string, itemsOnly bool) (entries []string) {
	var chunks []string
	underLabel, inTable, afterBlank, outer := false, false, true, 3
	for line := range strings.Lines(withoutCode(text[:min(len(text), longestList)])) {
		isItem := listItem().MatchString(line)
		switch opens := opensOption().MatchString(line) && !isNoOption().MatchString(markdown.Plain(line)); {
		case len(chunks) > 2*maxOptions:
		case strings.HasPrefix(line, "|"):
			if cells := cellsOf(line); inTable {
				chunks = append(chunks, cells[0]+": "+strings.Join(cells[1:], "; "))
			}
			inTable = inTable || isTableRule(line)
		case opens, len(chunks) == 0, !underLabel && (isItem && indentOf(line) <= outer || afterBlank && indentOf(line) == 0):
			chunks, underLabel, inTable = append(chunks, line), underLabel || opens, false
			if isItem {
				outer = indentOf(line)
			}
		default:
			chunks[len(chunks)-1] += line
		}
		afterBlank = strings.TrimSpace(line) == ""
	}
	itemsOnly = itemsOnly && !underLabel && slices.ContainsFunc(chunks, listItem().MatchString)
	for _, chunk := range chunks {
		paragraphs := markdown.Paragraphs(chunk)
		switch {
		case len(paragraphs) == 0:
		case itemsOnly && !paragraphs[0].Nested:
			entries = append(entries, "")
		case len(paragraphs) > 1 && len(markdown.Sentences(paragraphs[0].Text)) == 1 && !strings.HasSuffix(paragraphs[0].Text, "."):
			entries = append(entries, strings.TrimSuffix(paragraphs[0].Text, ":")+": "+paragraphs[1].Text)
		case !strings.HasSuffix(paragraphs[0].Text, ":"):
			entries = append(entries, paragraphs[0].Text)
		default:
			entries = append(entries, "")
		}
	}
	return entries
}

// chosenAmong gives the places of the options that may have won. It errs towards
// too many: leaving out a loser costs less than calling the winner rejected.
// In a list that is headed as ruled out, only a sure sign counts.
func chosenAmong(options []option, choices []string, ruledOut bool) map[int]bool {
	sure, likely, best := map[int]bool{}, map[int]bool{}, 0.0
	for _, option := range options {
		if markedChosen().MatchString(option.text) || markedChosen().MatchString(option.name) {
			sure[option.place] = true
		}
	}
	for _, choice := range choices {
		said := words(optionLabel().ReplaceAllString(choice, ""))
		for _, option := range options {
			name := words(optionLabel().ReplaceAllString(option.name, ""))
			if len(name) > 0 && maps.Equal(name, said) || option.isLabelledIn(choice, ruledOut) {
				sure[option.place] = true
			}
			shared := 0.0
			for word := range name {
				if said[word] {
					shared++
				}
			}
			if shared == 0 {
				continue
			}
			share := shared / float64(min(len(name), len(said)))
			if share >= 0.5 && share > best {
				likely, best = map[int]bool{}, share
			}
			if share == best {
				likely[option.place] = true
			}
		}
	}
	if len(sure) > 0 || ruledOut {
		return sure
	}
	return likely
}

// isLabelledIn reports whether a choice says "option 2" or "option B" of this one.
func (o option) isLabelledIn(choice string, ownLabelOnly bool) bool {
	own := optionLabel().FindStringSubmatch(o.name)
	return slices.ContainsFunc(optionLabel().FindAllStringSubmatch(choice, -1), func(m []string) bool {
		if own != nil {
			return strings.EqualFold(own[1], m[1])
		}
		return !ownLabelOnly && o.place == cmp.Or(NumberOf(m[1]), int(m[1][0]|0x20)-'a'+1)
	})
}
