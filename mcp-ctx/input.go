package main

import (
	"context"
	"io"
	"sync/atomic"
	"time"
)

// grace is how long calls may go on after the client has closed our input.
const grace = 10 * time.Second

// input notices the end of the client's messages. The library cancels every
// call at that moment, which would drop the last write of a script that pipes
// its requests in.
type input struct {
	io.Reader
	ended atomic.Bool
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.Reader.Read(p)
	in.ended.Store(err != nil)
	return n, err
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
