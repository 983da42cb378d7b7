package web

import (
	"net/http"
	"regexp"
	"strings"
	"unicode"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/text/markdown"
)

const hitsShown = 30

type hit struct {
	library.Hit
	Pieces []piece // of the snippet
}

// piece is a stretch of text, which may be marked.
type piece struct {
	Text   string
	Marked bool
}

type searchData struct {
	Hits []hit
	More bool
}

func (s *server) search(r *http.Request) (view, error) {
	text := r.URL.Query().Get("q")
	if strings.TrimSpace(text) == "" {
		return s.pages(r)
	}
	found, err := s.library.Find(r.Context(), library.Query{Text: text, Limit: hitsShown + 1, Unfinished: !strings.HasSuffix(text, " ")})
	if err != nil {
		return view{}, err
	}
	d := searchData{More: len(found) > hitsShown}
	words := wordsOf(text)
	for _, one := range found[:min(len(found), hitsShown)] {
		h := hit{Hit: one}
		if snippet := markdown.Plain(strings.TrimPrefix(h.Snippet, "- ")); snippet != "" && snippet != h.Summary {
			h.Pieces = mark(snippet, words)
		}
		d.Hits = append(d.Hits, h)
	}
	return view{template: "search", Title: text, Query: text, Data: d}, nil
}

// wordsOf matches the query's words, less the short ones, which would mark half of any text.
func wordsOf(query string) *regexp.Regexp {
	const shortest, most = 3, 16
	var words []string
	for word := range strings.FieldsFuncSeq(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
		if len(word) >= shortest && len(words) < most {
			words = append(words, word)
		}
	}
	return regexp.MustCompile("(?i)" + strings.Join(words, "|"))
}

func mark(snippet string, words *regexp.Regexp) []piece {
	var pieces []piece
	done := 0
	for _, at := range words.FindAllStringIndex(snippet, -1) {
		if at[1] > at[0] {
			pieces = append(pieces, piece{Text: snippet[done:at[0]]}, piece{Text: snippet[at[0]:at[1]], Marked: true})
			done = at[1]
		}
	}
	return append(pieces, piece{Text: snippet[done:]})
}
