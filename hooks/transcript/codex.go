package transcript

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"gitctx/hooks/hostjson"
)

// LastCodexTurn is [LastTurn] for Codex. It has the prompt and the replies, as hooks report the rest.
func LastCodexTurn(path string) Turn { return read(path, lastCodexTurn) }

func lastCodexTurn(file io.ReaderAt, size int64) (turn Turn) {
	budget := int64(replyLimit)
	for l := range linesBackward(file, size, scanLimit) {
		head := l.head[:min(len(l.head), headSize)]
		prompt := bytes.Contains(head, []byte(`"type":"UserMessage"`))
		if !prompt && !bytes.Contains(head, []byte(`"type":"AgentMessage"`)) {
			continue
		}
		var r struct {
			Payload struct {
				TurnID string `json:"turn_id"`
				Item   struct{ Content []block }
			}
		}
		var text strings.Builder
		if budget -= l.length; budget >= 0 && hostjson.Unmarshal(l.whole(file), &r) == nil {
			for _, b := range r.Payload.Item.Content {
				text.WriteString(b.Text)
			}
		}
		if prompt {
			turn.ID, turn.Prompt = r.Payload.TurnID, text.String()
			break
		}
		turn.Replies = append(turn.Replies, text.String())
	}
	slices.Reverse(turn.Replies)
	return turn
}
