package frame

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gitctx/plumbing/text/invisible"
)

// Sizes are in bytes, which is never fewer than characters, however a host
// counts them. The gap between the two leaves room for a line or two around a
// full answer.
const (
	DefaultLimit = 29_000
	hardLimit    = 29_900
)

// String is the answer, within its limit.
func (b *Builder) String() string {
	text, _ := b.Render()
	return text
}

// Render is [Builder.String], and also says whether nothing had to be cut.
// The longest data is cut first, so our own words and short data stay whole.
func (b *Builder) Render() (text string, whole bool) {
	limit := cmp.Or(b.Limit, DefaultLimit)
	closings := closeAll(b.open)
	room := limit - len(closings)
	var sizes []int
	for _, p := range b.parts {
		if p.data {
			sizes = append(sizes, len(p.text))
		} else {
			room -= len(p.text)
		}
	}
	share := fairShare(sizes, room)
	var out strings.Builder
	whole = true
	for _, p := range b.parts {
		// A share too small to say anything is no use: then the end goes instead.
		if p.data && len(p.text) > share && share > 2*len(omission(len(p.text), p.more)) {
			p.text, whole = cut(p.text, share, p.more), false
		}
		out.WriteString(p.text)
	}
	out.WriteString(closings)
	return cut(out.String(), limit, b.more), whole && out.Len() <= limit
}

// Exit is the last check on text that was put together from framed pieces:
// it holds no hidden characters, and is under 30,000 characters.
func Exit(text string) string { return cut(invisible.Remove(text), hardLimit, "") }

// fairShare is the largest cap on each size with which they all fit in room.
func fairShare(sizes []int, room int) int {
	slices.Sort(sizes)
	whole := room
	for i, size := range sizes {
		if share := room / (len(sizes) - i); size > share {
			return share
		}
		room -= size
	}
	return whole
}

func omission(characters int, how string) string {
	return fmt.Sprintf("<%s>%d more characters: %s</%[1]s>\n", leftOut, characters, cmp.Or(how, "ask for less at a time"))
}

// cut keeps the start of text, says how much went, and closes what it left open.
func cut(text string, limit int, how string) string {
	if len(text) <= limit {
		return text
	}
	room := limit - len(omission(len(text), how)) - 1
	kept := prefix(text, room)
	for len(kept)+len(closeAll(openTags(kept))) > room && kept != "" {
		kept = prefix(kept, min(len(kept)-1, room-len(closeAll(openTags(kept)))))
	}
	return endLine(kept) + omission(utf8.RuneCountInString(text[len(kept):]), how) + closeAll(openTags(kept))
}

// prefix ends at a line break if one is near, else between characters.
func prefix(text string, size int) string {
	const near = 200
	size = max(size, 0)
	if line := strings.LastIndexByte(text[:size], '\n') + 1; size-line <= near && line >= size/2 {
		return text[:line]
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// openTags can trust what it finds, because quoted tags no longer match.
func openTags(text string) []Tag {
	var open []Tag
	for line := range strings.Lines(text) {
		if tag, ok := opens(line); ok && tag != leftOut {
			open = append(open, tag)
		} else if last := len(open) - 1; last >= 0 && endLine(line) == open[last].closing() {
			open = open[:last]
		}
	}
	return open
}

// opens gives the tag whose block starts at the start of text.
func opens(text string) (Tag, bool) {
	for _, tag := range tags {
		if strings.HasPrefix(text, "<"+string(tag)+">") || strings.HasPrefix(text, "<"+string(tag)+" ") {
			return tag, true
		}
	}
	return "", false
}

func closeAll(open []Tag) string {
	var closings strings.Builder
	for _, tag := range slices.Backward(open) {
		closings.WriteString(tag.closing())
	}
	return closings.String()
}
