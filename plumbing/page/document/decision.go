package document

import (
	"slices"
	"strings"

	"gitctx/plumbing/text/markdown"
)

var (
	isDecision = phrase(`^((the|our|final|proposed) )?(decisions?( outcome| made| and \w+)?|outcome|conclusion|resolution|recommendation` +
		`|(chosen|selected|preferred) (option|solution|alternative|approach))$`)
	namesChoice = phrase(`^(?:\W*the )?\W*(?:(?:chosen|selected) (?:option|alternative|solution|approach)s?|option chosen)\b(?: is| was| are)?\W*`)
	chooses     = phrase(`\b(cho(o?se|sen)|select(ed)?|decided?|adopt(ed)?|pick(ed)?|opt(ed)? for|settled on|prefer(red)?|recommend(ed)?|(go|going|went) with|we( will|'ll| shall)?( \w+)? use|we will)\b`)
	// leavesChoice matches where a sentence turns from what was chosen to why, or to what was not.
	leavesChoice = phrase(`\b(because|since|instead of|rather than|in place of|in preference to|and not|but not|against)\b|, (not|as)\b`)
)

// decisionText is the first section that says what was decided, up to any subsection that does not.
func (o outline) decisionText() string {
	for i, s := range o {
		label, said, _ := strings.Cut(s.Heading, ":")
		if s.Level == 0 || !isDecision().MatchString(labelOf(label)) {
			continue
		}
		text := said + "\n\n" + underHeading(s)
		if strings.TrimSpace(text) == "" && i+1 < len(o) && o[i+1].Level > s.Level {
			text = o[i+1].Heading + "\n\n" + underHeading(o[i+1])
		}
		return text
	}
	return ""
}

// chosenOption is a statement such as `Chosen option: "X", because ...`, with the list that it leads into.
func (o outline) chosenOption() string {
	for _, s := range o {
		if lower := strings.ToLower(s.Text); !strings.Contains(lower, "chosen") && !strings.Contains(lower, "selected") {
			continue
		}
		paragraphs := markdown.Paragraphs(s.Text)
		for i, p := range paragraphs {
			if !namesChoice().MatchString(p.Text) {
				continue
			}
			sentence := ""
			// A full stop within the option's name, as in "2. Queues", ends nothing.
			for _, next := range markdown.Sentences(p.Text) {
				if sentence = strings.TrimSpace(sentence + " " + next); len(sentence) > maxSummary ||
					strings.Count(sentence, `"`)%2 == 0 && !endsInLabel().MatchString(sentence) {
					break
				}
			}
			if strings.HasSuffix(sentence, ":") || strings.HasSuffix(sentence, "because") {
				if whole := withItems(sentence, paragraphs[i+1:]); whole != "" {
					return whole
				}
			}
			return strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(sentence, ":"), "because"), ", ")
		}
	}
	return ""
}

var endsInLabel = phrase(`(:|option|alternative) \w\.$`)

// choices gives the words in which the document says what it chose, without the reasons.
func (o outline) choices(summary string) (said []string) {
	if chosen := o.chosenOption(); chosen != "" {
		said = []string{namesChoice().ReplaceAllString(chosen, "")}
	} else {
		paragraphs := markdown.Paragraphs(o.decisionText())
		for i, p := range paragraphs {
			for j, sentence := range markdown.Sentences(p.Text) {
				if i+j == 0 || chooses().MatchString(sentence) {
					if strings.HasSuffix(sentence, ":") {
						sentence += " " + withItems("", paragraphs[i+1:])
					}
					said = append(said, sentence)
				}
			}
		}
		if len(said) == 0 && chooses().MatchString(summary) {
			said = []string{summary}
		}
	}
	const most = 20
	said = said[:min(len(said), most)]
	for i, sentence := range said {
		if at := leavesChoice().FindStringIndex(sentence); at != nil && at[0] > 0 {
			said[i] = sentence[:at[0]]
		}
	}
	return slices.DeleteFunc(said, func(s string) bool { return s == "" })
}
