package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/frame"
	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Page is a page for a person.
func Page(r *library.Reading) string {
	lines := pageFacts(r)
	if r.Page.Author != "" {
		lines = append(lines, "author: "+r.Page.Author)
	}
	if r.Committer != "" && r.Committer != r.Page.Author {
		lines = append(lines, "last committed by: "+r.Committer)
	}
	if stale := staleLines(r.Anchors); len(stale) > 0 {
		lines = append(append(lines, "stale: the code has changed since this page was written"), stale...)
	}
	if r.Drift != nil {
		lines = append(lines, "drifted: "+driftSentence(r))
	}
	return invisible.Remove(strings.Join(lines, "\n") + "\n\n" + strings.TrimSuffix(r.Text, "\n") + "\n")
}

// FramedPage is a page for a model, from an offset in characters. If the rest
// does not fit, it says how to go on; goOn words that, as in
// "--offset %d". whole is true only if the entire body is in the text.
func FramedPage(r *library.Reading, offset int, goOn string) (text string, whole bool, err error) {
	total := utf8.RuneCountInString(r.Text)
	if offset > 0 && offset >= total {
		return "", false, fault.New(fault.Usage, "leave out the offset to read from the start", "offset %d is past the end: the text has %d characters", offset, total)
	}
	rest := r.Text
	for range offset {
		_, size := utf8.DecodeRuneInString(rest)
		rest = rest[size:]
	}
	b := pageOpening(r)
	part := fitting(rest, frame.DefaultLimit-len(b.String()))
	if len(part) < len(rest) || offset > 0 {
		const noticeRoom = 400
		outline := outlineOf(r.Text)
		part = fitting(rest, frame.DefaultLimit-len(b.String())-noticeRoom-framedSize(outline))
		end := offset + utf8.RuneCountInString(part)
		b.Verbatim(part)
		more := ""
		if end < total {
			more = " Read on with " + fmt.Sprintf(goOn, end) + ", or read one section." + outline
		}
		b.Notice(frame.PageInfo, frame.PartLabel+"%d to %d of %d.%s", offset, end, total, more)
		return b.String(), false, nil
	}
	b.Verbatim(part)
	text, uncut := b.Render()
	return text, uncut && r.Section == "", nil
}

func pageOpening(r *library.Reading) *frame.Builder {
	b := new(frame.Builder)
	if r.Drift != nil {
		b.Notice(frame.DriftNotice, "%s", driftSentence(r))
	}
	b.PageBanner(r.Page.Author, r.Page.Agent, r.Committer)
	addStaleNotice(b, r.Page.Slug, r.Anchors)
	b.Open(frame.PageInfo)
	const factsRoom = 8000
	room := factsRoom
	facts := pageFacts(r)
	// These two let a write tell what it was copied from.
	if r.Section != "" {
		facts = slices.Insert(facts, 1, frame.SectionLabel+brief(r.Section, 100))
	} else if r.Commit == nil {
		facts = slices.Insert(facts, 1, fmt.Sprintf("%s%.8s", frame.VersionLabel, r.Blob))
	}
	for _, line := range facts {
		if room -= framedSize(line); room < 0 {
			b.Printf("The rest of the frontmatter is left out; it is in the file.")
			break
		}
		b.Printf("%s", line)
	}
	b.Close()
	b.Printf("")
	return b
}

// fitting gives the start of text that takes at most room bytes once it is
// framed, up to a line break if there is one in its second half.
func fitting(text string, room int) string {
	room = max(room-len("\n"), 1000)
	size := min(len(text), room)
	for {
		for size < len(text) && !utf8.RuneStart(text[size]) {
			size--
		}
		framed := framedSize(text[:size])
		if framed <= room {
			break
		}
		size = size*room/framed - 1
	}
	if line := strings.LastIndexByte(text[:size], '\n'); size < len(text) && line > size/2 {
		size = line + 1
	}
	return text[:size]
}

func outlineOf(text string) string {
	const room = 2000
	var headings []string
	size, omitted := 0, 0
	for _, section := range markdown.Sections(text) {
		if heading := fmt.Sprintf("%q", brief(section.Heading, 100)); section.Level > 0 {
			if size += len(heading) + 2; size <= room {
				headings = append(headings, heading)
			} else {
				omitted++
			}
		}
	}
	if len(headings) == 0 {
		return ""
	}
	return "\nsections: " + strings.Join(headings, ", ") + andMore(omitted)
}

// pageFacts is the frontmatter and the neighbours of a page, a line each.
func pageFacts(r *library.Reading) []string {
	p := r.Page
	lines := []string{p.Path()}
	add := func(name, value string, characters int) {
		if value = brief(invisible.OneLine(value), characters); value != "" {
			lines = append(lines, brief(name, 60)+": "+value)
		}
	}
	if r.Commit != nil {
		add("past version", fmt.Sprintf("%.8s of %s", r.Commit.Hash, r.Commit.Time.Local().Format(time.DateOnly)), 100)
	}
	if len(r.Successors) > 0 {
		add("superseded by", slugList(r.Successors, 3)+" (read that instead)", 700)
	}
	add("unmerged", unmergedSentence(r.Anchors), 300)
	add("summary", p.Summary, 1000)
	if !p.Updated.IsZero() {
		add("updated", p.Updated.Format(time.DateOnly), 100)
	}
	add("tags", strings.Join(p.Tags, ", "), 300)
	add("sources", strings.Join(p.Sources, ", "), 600)
	add("related", strings.Join(p.Related, ", "), 600)
	add("supersedes", strings.Join(p.Supersedes, ", "), 300)
	add("backlinks", slugList(r.Backlinks, 20), 1500)
	for _, cause := range r.Unchecked {
		add("not checked", cause, 300)
	}
	for _, line := range codeLines(p.Code, r.Anchors) {
		add("code", line, 400)
	}
	for _, field := range p.Extra {
		if !field.IsComment() {
			add(field.Key, field.YAML, 200)
		}
	}
	return lines
}

// codeLines gives each anchor's current place, or its stored one if it was not judged.
func codeLines(anchors []page.Anchor, verdicts []anchor.Verdict) []string {
	const most = 15
	var lines []string
	for i, a := range anchors[:min(len(anchors), most)] {
		if lines = append(lines, a.Ref); i < len(verdicts) {
			lines[i] = Anchor(verdicts[i])
		}
	}
	if len(anchors) > most {
		lines = append(lines, andMore(len(anchors)-most))
	}
	return lines
}

func slugList(refs []page.Ref, most int) string {
	slugs := firstSlugs(refs, most)
	return strings.Join(slugs, ", ") + andMore(len(refs)-len(slugs))
}

func andMore(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf(" and %d more", count)
}

func firstSlugs(refs []page.Ref, most int) []string {
	return lists.Map(refs[:min(len(refs), most)], func(ref page.Ref) string { return string(ref.Slug) })
}
