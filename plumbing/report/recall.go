package report

import (
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/ops/recall"
	"gitctx/plumbing/text/frame"
)

// recallLimit is the most bytes that opening a file adds to an agent's context.
const recallLimit = 1500

// SessionStart is what an agent is handed when a session begins. An empty index is left out.
func SessionStart(start *recall.Start) string {
	if start == nil {
		return ""
	}
	const ownWords = 400
	b := frame.Builder{Limit: indexLimit}
	b.Open(frame.Recall)
	b.Printf("git-ctx keeps this project's team memory. Your session id is %.200s: pass it as session_id to ctx_push and ctx_capture_session.", start.Session)
	if start.Incomplete {
		b.Printf("The index is left out, as it is still being built; ctx_read gives it.")
	} else if start.Total > 0 {
		addIndex(&b, start.Overview, indexLimit-ownWords)
	}
	return b.String()
}

// Recall is what an agent is handed when it opens an anchored file.
func Recall(answers []library.Answer, omitted int) string {
	if len(answers) == 0 {
		return ""
	}
	const ownWords = 300
	b := frame.Builder{Limit: recallLimit}
	b.Open(frame.Recall)
	b.DataBanner("pages about this code")
	b.More("ctx_read")
	room := recallLimit - ownWords
	for i, a := range answers {
		text := answerText(a, room/(len(answers)-i))
		room -= len(text)
		b.Verbatim(text)
	}
	if omitted > 0 {
		b.Printf("ctx_read gives a whole page; ctx_why lists %d more.", omitted)
	} else {
		b.Printf("ctx_read gives a whole page.")
	}
	return b.String()
}
