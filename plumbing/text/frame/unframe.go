package frame

import (
	"cmp"
	"strings"

	"gitctx/plumbing/text/invisible"
	"gitctx/plumbing/text/markdown"
)

// Unframe gives the body that an agent means, when what it sends is an edit of
// what we served: without our banners and blocks, and with look-alikes as they
// were written. Banners and blocks in code samples are the agent's own, and stay.
func Unframe(body string) string {
	body = invisible.Remove(body)
	if !strings.Contains(body, "<") && !strings.Contains(body, "> **Shared") {
		return unquote(body)
	}
	return unquote(unframe(body, func(string) {}))
}

// unframe hands each banner and block to taken, and gives the rest.
func unframe(body string, taken func(block string)) string {
	var out strings.Builder
	code := markdown.CodeBlocks(body)
	unclosed := map[Tag]bool{}
	for at := 0; at < len(body); {
		for len(code) > 0 && code[0].End <= at {
			code = code[1:]
		}
		rest := body[at:]
		n := 0
		if len(code) == 0 || at < code[0].Start {
			n = framing(rest, unclosed)
		}
		if n > 0 {
			taken(rest[:n])
			at += n
			if blank := firstLine(body[at:]); out.Len() == 0 && strings.TrimSpace(blank) == "" {
				at += len(blank)
			}
			continue
		}
		line := firstLine(rest)
		out.WriteString(line)
		at += len(line)
	}
	return out.String()
}

// framing is the length of the banner or block that text starts with, or 0.
// unclosed remembers searches that failed, to keep the whole linear.
func framing(text string, unclosed map[Tag]bool) int {
	if strings.HasPrefix(text, pageBanner) || strings.HasPrefix(text, dataBanner) {
		return len(firstLine(text))
	}
	tag, ok := opens(text)
	if !ok || unclosed[tag] {
		return 0
	}
	closing := "\n" + strings.TrimSpace(tag.closing())
	if line := firstLine(text); strings.HasSuffix(strings.TrimSpace(line), closing[1:]) {
		return len(line)
	}
	if !strings.HasSuffix(strings.TrimSpace(firstLine(text)), ">") {
		return 0 // a sentence that starts with the tag's name
	}
	end := strings.Index(text, closing)
	if end < 0 {
		unclosed[tag] = true
		return 0
	}
	end += len(closing)
	if tail := firstLine(text[end:]); strings.TrimSpace(tail) == "" {
		end += len(tail)
	}
	return end
}

func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

// DropRecall removes what our hooks injected from text that a host recorded,
// so that it is not captured and recalled again. A block that the host cut
// short goes to the end of the text.
func DropRecall(text string) string {
	const opening, closing = "<" + string(Recall) + ">", "</" + string(Recall) + ">"
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, opening)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		_, text, _ = strings.Cut(rest, closing)
	}
}

// The lines of a [PageInfo] block that say what a text is a copy of.
const (
	VersionLabel = "version: "
	SectionLabel = "only the section: "
	PartLabel    = "This was characters "
)

// Origin is what our framing says of a text that comes back.
type Origin struct {
	Path, Version string
	// Marks is its lines on being private or a draft.
	Marks string
	// Section means that it was one section, and Cut that its end or start was left out.
	Section, Cut bool
}

// OriginOf reads the blocks that [Unframe] would take out.
func OriginOf(text string) (origin Origin) {
	if !strings.Contains(text, "<") {
		return origin
	}
	unframe(invisible.Remove(text), func(block string) {
		tag, _ := opens(block)
		origin.Cut = origin.Cut || tag == leftOut
		for line := range strings.Lines(block) {
			switch line = strings.TrimSpace(line); {
			case tag != PageInfo:
			case strings.HasPrefix(line, PartLabel):
				origin.Cut = true
			case strings.HasPrefix(line, SectionLabel):
				origin.Section = true
			case strings.HasPrefix(line, VersionLabel):
				origin.Version = cmp.Or(origin.Version, line[len(VersionLabel):])
			case strings.HasPrefix(strings.ToLower(line), "private: "), strings.HasPrefix(strings.ToLower(line), "draft: "):
				origin.Marks += line + "\n"
			case strings.HasSuffix(line, ".md"):
				origin.Path = cmp.Or(origin.Path, line)
			}
		}
	})
	return origin
}
