package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"os"
	"sync/atomic"
	"time"
)

// grace is how long calls may go on after the client has closed our input.
const grace = 10 * time.Second

// input passes on the client's messages, but answers those that are too large
// itself. It also notices their end: the library cancels every call at that
// moment, which would drop the last write of a script that pipes its requests in.
type input struct {
	lines *bufio.Reader
	// answers is shared with the library. Each message is one write, which a file keeps whole.
	answers *os.File
	unread  []byte
	err     error
	ended   atomic.Bool
}

func newInput(messages io.Reader, answers *os.File) *input {
	return &input{lines: bufio.NewReaderSize(messages, 64<<10), answers: answers}
}

func (in *input) Read(p []byte) (int, error) {
	for len(in.unread) == 0 {
		if in.err != nil {
			in.ended.Store(true)
			return 0, in.err
		}
		var m *message
		m, in.err = readMessage(in.lines)
		if answer, refused := m.refusal(); !refused {
			in.unread = m.text
		} else if answer != nil {
			in.err = cmp.Or(in.err, json.NewEncoder(in.answers).Encode(answer))
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	return n, nil
}

// outlive follows call's cancellation: at once, or after a grace if the input has ended.
func (in *input) outlive(call context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(call))
	stop := context.AfterFunc(call, func() {
		if in.ended.Load() {
			time.AfterFunc(grace, cancel)
		} else {
			cancel()
		}
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
