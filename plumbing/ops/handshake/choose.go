package handshake

import (
	"math"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/host/session"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/search"
)

const (
	liveFor      = 6 * time.Hour
	mostCompared = 20
)

// Session is what a caller knows of its own session.
type Session struct {
	// Named is the id that the agent gave.
	Named session.SessionID
	// Hinted comes from the host and can be stale, so it only tips a close match.
	Hinted session.SessionID
}

// Reason says why a buffer was taken, as a phrase for the agent.
type Reason string

// The reasons.
const (
	ByName    Reason = "named by session_id"
	OnlyOne   Reason = "the only one with recent turns"
	BestMatch Reason = "the best match"
	Newest    Reason = "the one written last"
)

// Choice is the buffer that is shown, and the ones passed over.
type Choice struct {
	*session.Buffer
	Reason Reason
	Others []session.SessionID
}

// choose takes the buffer behind the pages from the candidates, which come
// newest first. It is nil when there is none.
func choose(buffers session.Buffers, candidates []session.Summary, caller Session, pages []*page.Page) (*Choice, error) {
	choice := &Choice{Reason: OnlyOne}
	if caller.Named != "" && buffers.Knows(caller.Named) {
		// Even with no turns of its own, a session is not handed another's.
		choice.Reason = ByName
		candidates = slices.DeleteFunc(candidates, func(s session.Summary) bool { return s.ID != caller.Named })
	}
	var read []*session.Buffer
	for _, candidate := range candidates[:min(len(candidates), mostCompared)] {
		buffer, err := buffers.Read(candidate.ID)
		if err != nil {
			return nil, err
		}
		if len(buffer.Turns) > 0 {
			read = append(read, buffer)
		}
	}
	if len(read) == 0 {
		return nil, nil
	}
	best := 0
	if len(read) > 1 {
		best, choice.Reason = bestMatch(read, pages, caller.Hinted)
	}
	choice.Buffer = read[best]
	choice.Others = lists.Map(slices.Delete(read, best, best+1), func(other *session.Buffer) session.SessionID { return other.ID })
	return choice, nil
}

// bestMatch counts the pages' words in each buffer, those that few buffers have
// above the rest. A long session gains little from its length.
func bestMatch(buffers []*session.Buffer, pages []*page.Page, hinted session.SessionID) (int, Reason) {
	var vocabulary search.Vocabulary
	wanted := wordSet{}
	for _, p := range pages {
		wanted.add(&vocabulary, string(p.Slug), p.Summary, strings.Join(p.Tags, " "), p.Body)
	}
	said, holders := make([]wordSet, len(buffers)), map[int32]float64{}
	for i, buffer := range buffers {
		said[i] = wordSet{}
		for _, turn := range buffer.Turns {
			said[i].add(&vocabulary, turn.User, turn.Assistant, strings.Join(turn.Files, " "))
		}
		for word := range said[i] {
			holders[word]++
		}
	}
	best, bestScore, reason := 0, 0.0, Newest
	for i, words := range said {
		score := 0.0
		for word := range words {
			if wanted[word] {
				score += math.Log(float64(len(buffers)+1) / holders[word])
			}
		}
		if score /= math.Sqrt(float64(len(words) + 1)); buffers[i].ID == hinted {
			score = 1.25*score + math.SmallestNonzeroFloat64
		}
		if score > bestScore {
			best, bestScore, reason = i, score, BestMatch
		}
	}
	return best, reason
}

type wordSet map[int32]bool

func (set wordSet) add(vocabulary *search.Vocabulary, texts ...string) {
	for _, text := range texts {
		search.Scan(text, func(token search.Token) {
			if word := text[token.Start:token.End]; !search.IsCommon(word) {
				set[vocabulary.Number(word)] = true
			}
		})
	}
}
