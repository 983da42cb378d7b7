package transcript

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
)

type countingReader struct {
	*bytes.Reader
	read int
}

func (r *countingReader) ReadAt(p []byte, offset int64) (int, error) {
	r.read += len(p)
	return r.Reader.ReadAt(p, offset)
}

func TestReadingIsBounded(t *testing.T) {
	t.Parallel()
	const prompt = `{"type":"user","message":{"content":"why?"}}` + "\n"
	past := strings.Repeat(`{"type":"assistant","message":{"content":"`+strings.Repeat("x", 1000)+`"}}`+"\n", 20_000)
	for text, most := range map[string]int{past + prompt: chunkSize, prompt + past: scanLimit * 5 / 4} {
		file := &countingReader{Reader: bytes.NewReader([]byte(text))}
		if lastTurn(file, file.Size()); file.read > most {
			t.Errorf("read %d bytes, want at most %d", file.read, most)
		}
	}
}

func TestOddRecordsAreRead(t *testing.T) {
	t.Parallel()
	file := strings.NewReader("{\"Type\":\"user\",\"uuid\":7,\"message\":{\"content\":\"caf\xe9?\"}}\n" +
		`{"type":"assistant","message":{"content":{"text":"no list"}}}` + "\n" +
		`{"type":"assistant","message":{"content":[3,{"type":"text","input":"x","text":"a","text":"b"}]}}` + "\n")
	if turn := lastTurn(file, file.Size()); turn.Prompt != "caf\uFFFD?" || !slices.Equal(turn.Replies, []string{"b"}) {
		t.Errorf("got %+v", turn)
	}
}

func FuzzTranscript(f *testing.F) {
	seed, err := os.ReadFile("../testdata/claude-transcript.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	for _, padding := range []uint16{0, chunkSize - 100, chunkSize - 1, chunkSize} {
		f.Add(seed, padding)
	}
	f.Fuzz(func(t *testing.T, data []byte, padding uint16) {
		// The padding moves the borders of the chunks.
		data = append(slices.Clone(data), bytes.Repeat([]byte(" "), int(padding))...)
		file := bytes.NewReader(data)
		var lines [][]byte
		for l := range linesBackward(file, file.Size(), scanLimit) {
			lines = append(lines, slices.Clone(l.whole(file)))
		}
		slices.Reverse(lines)
		if !slices.EqualFunc(lines, slices.Collect(bytes.Lines(data)), bytes.Equal) {
			t.Error("the lines differ from those read forwards")
		}
		if turn := lastTurn(file, file.Size()); len(turn.Files) > len(turn.Tools) {
			t.Errorf("files without a tool: %+v", turn)
		}
	})
}
