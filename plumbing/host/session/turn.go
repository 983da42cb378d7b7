package session

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"gitctx/plumbing/text/frame"
)

const (
	userLimit      = 2 << 10
	assistantLimit = 4 << 10
	ellipsis       = "..."
	mostNames      = 40 // tools, or files, in a turn
	longestName    = 300
)

// Turn is one prompt and its reply.
type Turn struct {
	Time      time.Time `json:"ts"`
	Number    int       `json:"turn"`
	User      string    `json:"user"`
	Assistant string    `json:"assistant"`
	Tools     []string  `json:"tools,omitempty"`
	Files     []string  `json:"files,omitempty"` // relative to the work tree
}

// Gap stands for turns that are left out.
type Gap struct {
	Truncated Truncation `json:"truncated"`
}

// Truncation says how many turns are left out, and why.
type Truncation struct {
	Dropped int    `json:"dropped"`
	Reason  string `json:"reason"`
}

// CapGap stands for the turns that a full buffer dropped.
func CapGap(dropped int) Gap { return Gap{Truncation{dropped, "buffer_cap"}} }

// Line is the turn as its buffer holds it.
func (t Turn) Line() string { return string(encode(t)) }

// Line is the gap as a buffer holds it.
func (g Gap) Line() string { return string(encode(g)) }

func encode[T Turn | Gap | state](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return line.Bytes()
}

// decode reads a buffer. A damaged line is skipped, so that it costs one turn only.
func decode(data []byte) (turns []Turn, dropped int) {
	for line := range bytes.Lines(data) {
		var record struct {
			Turn
			Gap
		}
		switch {
		case json.Unmarshal(line, &record) != nil:
		case record.Truncated.Dropped > 0:
			dropped += record.Truncated.Dropped
		case record.User != "" || record.Assistant != "":
			turns = append(turns, record.Turn)
		}
	}
	return turns, dropped
}

func encodeAll(turns []Turn, dropped int) []byte {
	var data []byte
	if dropped > 0 {
		data = encode(CapGap(dropped))
	}
	for _, turn := range turns {
		data = append(data, encode(turn)...)
	}
	return data
}

// Cut shortens text to limit bytes, on a character boundary, ending it in "...".
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}

// joinReplies keeps the last message, which holds the conclusion, and as many
// of those before it as fit.
func joinReplies(messages []string) string {
	joined := ""
	for _, message := range slices.Backward(messages) {
		switch message = Spoken(message); {
		case message == "":
		case joined == "":
			joined = Cut(message, assistantLimit)
		case len(message)+len("\n\n")+len(joined) > assistantLimit:
			return joined
		default:
			joined = message + "\n\n" + joined
		}
	}
	return joined
}

// addNames appends the names that list lacks, within the limits.
func addNames(list []string, names ...string) []string {
	for _, name := range names {
		if name != "" && len(name) <= longestName && len(list) < mostNames && !slices.Contains(list, name) {
			list = append(list, name)
		}
	}
	return list
}

// injectedTags wrap text that a host put into the conversation.
var injectedTags = []string{"system-reminder", "hook_context", "task-notification", "ide_opened_file", "ide_selection"}

// Spoken is text without what was injected into it.
func Spoken(text string) string {
	text = frame.DropRecall(text)
	for _, tag := range injectedTags {
		var kept strings.Builder
		for {
			before, rest, opened := strings.Cut(text, "<"+tag)
			_, after, closed := strings.Cut(rest, "</"+tag+">")
			if !opened || !closed {
				break
			}
			kept.WriteString(before)
			text = after
		}
		if kept.Len() > 0 {
			text = kept.String() + text
		}
	}
	return strings.TrimSpace(text)
}
