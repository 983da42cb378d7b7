package frame

import (
	"strings"

	"gitctx/plumbing/hidden"
	"gitctx/plumbing/markdown"
)

// Unframe gives the body that an agent means, when what it sends is an edit of
// what we served: without our banners and blocks, and with look-alikes as they
// were written. Banners and blocks in code samples are the agent's own, and stay.
func Unframe(body string) string {
	body = hidden.Remove(body)
	if !strings.Contains(body, "<") && !strings.Contains(body, "> **Shared") {
		return unquote(body)
	}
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
	return unquote(out.String())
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
