package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// The library decodes a message several times over, so its size is checked as it is read.
const (
	maxMessage  = 2 << 20  // room for the largest page; an escape counts as one byte
	maxValues   = 20_000   // each costs far more memory than its text
	maxArgument = 64 << 10 // any but a page's text; also a request for a resource
	maxEnvelope = 4 << 10
)

// message is one line from the client, measured in a single pass.
type message struct {
	text []byte // nil once it is too large
	// envelope is the outer object with its nested values emptied. The id can come last.
	envelope     []byte
	size, values int

	depth, hexDigits  int
	inString, escaped bool
}

// readMessage reads a whole line, however long, in bounded memory.
func readMessage(r *bufio.Reader) (*message, error) {
	m := new(message)
	for {
		part, err := r.ReadSlice('\n')
		for _, c := range part {
			m.scan(c)
		}
		if m.text = append(m.text, part...); m.size > maxMessage {
			m.text = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return m, err
		}
	}
}

func (m *message) scan(c byte) {
	before := m.depth
	switch m.size++; {
	case m.hexDigits > 0 && c != '"':
		m.hexDigits--
		m.size--
	case m.escaped:
		if m.escaped, m.size = false, m.size-1; c == 'u' {
			m.hexDigits = 4
		}
	case c == '"':
		m.inString, m.hexDigits = !m.inString, 0
	case m.inString:
		m.escaped = c == '\\'
	case c == '{' || c == '[':
		m.depth++
		m.values++
	case c == '}' || c == ']':
		m.depth--
	case c == ',':
		m.values++
	}
	if min(before, m.depth) <= 1 && len(m.envelope) < maxEnvelope {
		m.envelope = append(m.envelope, c)
	}
}

// refusal reports whether the message is past a limit, with the answer if it needs one.
func (m *message) refusal() (answer mcp.JSONRPCMessage, refused bool) {
	if m.size <= maxArgument && m.values <= maxValues {
		return nil, false
	}
	var request struct {
		ID     mcp.RequestId
		Method mcp.MCPMethod
	}
	unreadable := json.Unmarshal(m.envelope, &request) != nil
	var cause string
	switch {
	case m.size > maxMessage:
		cause = fmt.Sprintf("the message is over the limit of %d MiB, and a page may have 1 MiB", maxMessage>>20)
	case m.values > maxValues:
		cause = fmt.Sprintf("the message is over the limit of %d values", maxValues)
	case request.Method == mcp.MethodResourcesRead:
		cause = fmt.Sprintf("the request for a resource is over the limit of %d KiB", maxArgument>>10)
	default:
		return nil, false
	}
	cause = "error: " + cause + "; nothing was done\nfix: send less, in several calls if need be\n"
	switch {
	case !unreadable && (request.ID.IsNil() || request.Method == ""):
		return nil, true // a notification or a response
	case request.Method == mcp.MethodToolsCall && !unreadable:
		result := mcp.NewToolResultError(cause)
		result.ResultType = mcp.ResultTypeComplete
		return mcp.NewJSONRPCResultResponse(request.ID, result), true
	}
	return mcp.NewJSONRPCError(request.ID, mcp.INVALID_REQUEST, cause, nil), true
}

// checkSizes refuses a long argument. A page's text has a limit of its own.
func checkSizes(tool string, sent map[string]json.RawMessage) error {
	for name, value := range sent {
		if len(value) > maxArgument && name != "body" && name != "text" {
			return fmt.Errorf("%s: %.80s is over the limit of %d KiB; nothing was done", tool, name, maxArgument>>10)
		}
	}
	return nil
}
