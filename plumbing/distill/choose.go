package distill

import (
	"math"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/capture"
	"gitctx/plumbing/page"
	"gitctx/plumbing/terms"
)

const (
	liveFor      = 6 * time.Hour
	mostCompared = 20
)

// Session is what a caller knows of its own session.
type Session struct {
	// Named is the id that the agent gave.
	Named capture.SessionID
	// Hinted comes from the host and can be stale, so it only tips a close match.
	Hinted capture.SessionID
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
	*capture.Buffer
	Reason Reason
	Others []capture.SessionID
}

// choose takes the buffer behind the pages from the candidates, which come
// newest first. It is nil when there is none.
func choose(buffers capture.Buffers, candidates []capture.Summary, session Session, pages []*page.Page) (*Choice, error) {
	choice := &Choice{Reason: OnlyOne}
	if session.Named != "" && buffers.Knows(session.Named) {
		// Even with no turns of its own, a session is not handed another's.
		choice.Reason = ByName
		candidates = slices.DeleteFunc(candidates, func(s capture.Summary) bool { return s.ID != session.Named })
	}
	var read []*capture.Buffer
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
		best, choice.Reason = bestMatch(read, pages, session.Hinted)
	}
	choice.Buffer = read[best]
	for _, other := range slices.Delete(read, best, best+1) {
		choice.Others = append(choice.Others, other.ID)
	}
	return choice, nil
}

// bestMatch counts the pages' words in each buffer, those that few buffers have
// above the rest. A long session gains little from its length.
func bestMatch(buffers []*capture.Buffer, pages []*page.Page, hinted capture.SessionID) (int, Reason) {
	var vocabulary terms.Vocabulary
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

func (set wordSet) add(vocabulary *terms.Vocabulary, texts ...string) {
	for _, text := range texts {
		terms.Scan(text, func(token terms.Token) {
			if word := text[token.Start:token.End]; !terms.IsCommon(word) {
				set[vocabulary.Number(word)] = true
			}
		})
	}
}
