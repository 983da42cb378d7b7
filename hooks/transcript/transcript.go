// Package transcript reads the last turn out of a transcript of Claude Code or Codex.
//
// The format is unstable and the file can be huge, so it is read backwards,
// within fixed budgets, and whatever is not understood is skipped.
package transcript

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"os"
	"slices"
	"strings"

	"gitctx/hooks/hostjson"
)

const (
	headSize    = 2 << 10   // of a line: enough to tell its kind
	scanLimit   = 8 << 20   // bytes searched for the prompt
	replyLimit  = 128 << 10 // bytes of assistant records decoded
	otherLimit  = 6 << 20   // the same for user records, which can hold pasted images
	interrupted = "[Request interrupted"
)

// Turn is what the transcript holds from the person's last prompt on.
type Turn struct {
	ID      string // of the prompt's record
	Prompt  string // empty when out of reach
	Replies []string
	Tools   []string
	Files   []string // as the tools name them
}

// LastTurn reads the file at path. One that cannot be read gives an empty turn.
func LastTurn(path string) Turn { return read(path, lastTurn) }

func read(path string, lastTurn func(io.ReaderAt, int64) Turn) Turn {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // opening a pipe would hang
		return Turn{}
	}
	file, err := os.Open(path)
	if err != nil {
		return Turn{}
	}
	defer file.Close()
	return lastTurn(file, info.Size())
}

type record struct {
	Type             string
	UUID             string
	IsMeta           bool
	IsSidechain      bool
	IsCompactSummary bool
	IsError          bool `json:"isApiErrorMessage"`
	Message          struct{ Content content }
	Attachment       struct {
		Type   string
		Prompt content
	}
}

type block struct {
	Type, Text, Name string
	Input            struct {
		FilePath     string `json:"file_path"`
		NotebookPath string `json:"notebook_path"`
	}
}

// content is a string or a list of blocks.
type content []block

func (c *content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == jsontext.KindString {
		*c = content{{Type: "text"}}
		return json.UnmarshalDecode(decoder, &(*c)[0].Text)
	}
	return json.UnmarshalDecode(decoder, (*[]block)(c))
}

func lastTurn(file io.ReaderAt, size int64) Turn {
	var turn Turn
	var prompts []string
	replies, others := int64(replyLimit), int64(otherLimit)
	for l := range linesBackward(file, size, scanLimit) {
		// Inside a string these quotes would be escaped, so they mark the record's structure.
		has := func(word string) bool { return bytes.Contains(l.head[:min(len(l.head), headSize)], []byte(word)) }
		budget := &others
		switch {
		case has(`"tool_result"`):
			continue
		case has(`"assistant"`):
			budget = &replies
		case !has(`"user"`) && !has(`"queued_command"`):
			continue
		}
		if l.length > *budget {
			continue
		}
		*budget -= l.length
		var r record
		if hostjson.Unmarshal(l.whole(file), &r) != nil || r.IsSidechain || r.IsMeta || r.IsCompactSummary || r.IsError {
			continue
		}
		if r.Type == "assistant" {
			turn.addReply(r.Message.Content)
		} else if r.Attachment.Type == "queued_command" {
			prompts = append(prompts, r.Attachment.Prompt.text())
		} else if prompt, ok := r.prompt(); ok {
			turn.ID, prompts = r.UUID, append(prompts, prompt)
			break
		}
	}
	for _, list := range [][]string{prompts, turn.Replies, turn.Tools, turn.Files} {
		slices.Reverse(list)
	}
	turn.Prompt = strings.Join(prompts, "\n\n")
	return turn
}

func (t *Turn) addReply(blocks content) {
	for _, b := range slices.Backward(blocks) {
		switch b.Type {
		case "text":
			t.Replies = append(t.Replies, b.Text)
		case "tool_use":
			t.Tools = append(t.Tools, b.Name)
			if file := cmp.Or(b.Input.FilePath, b.Input.NotebookPath); file != "" {
				t.Files = append(t.Files, file)
			}
		}
	}
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// prompt gives the text of a record that starts a turn.
func (r record) prompt() (string, bool) {
	if r.Type != "user" || slices.ContainsFunc(r.Message.Content, func(b block) bool { return b.Type == "tool_result" }) {
		return "", false
	}
	text := r.Message.Content.text()
	if command := element(text, "command-name"); command != "" && strings.HasPrefix(text, "<command-") {
		return strings.TrimSpace(command + " " + element(text, "command-args")), true
	}
	reminder := strings.HasPrefix(text, "<system-reminder>") && strings.Index(text, "</system-reminder>") == len(text)-len("</system-reminder>")
	written := slices.ContainsFunc([]string{interrupted, "<local-command-", "<bash-"}, func(start string) bool { return strings.HasPrefix(text, start) })
	return text, !reminder && !written
}

func element(text, tag string) string {
	_, rest, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(rest, "</"+tag+">")
	return inside
}

// EndingIn gives the replies with the turn's final message last. The file is written late, so it may lack that one.
func (t Turn) EndingIn(final string) []string {
	if final = strings.TrimSpace(final); final == "" {
		return t.Replies
	}
	n := len(t.Replies)
	for n > 0 && strings.Contains(final, strings.TrimSpace(t.Replies[n-1])) {
		n--
	}
	return append(t.Replies[:n:n], final)
}
