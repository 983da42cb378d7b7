package main

import (
	"context"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallOutlivesOnlyTheEndOfInput(t *testing.T) {
	for ended, want := range map[bool]time.Duration{false: 0, true: grace} {
		synctest.Test(t, func(t *testing.T) {
			in := newInput(strings.NewReader("{}\n"), nil)
			if ended {
				_, _ = io.ReadAll(in)
			}
			call, cancel := context.WithCancel(t.Context())
			ctx, release := in.outlive(call)
			defer release()
			start := time.Now()
			cancel()
			<-ctx.Done()
			if got := time.Since(start); got != want {
				t.Errorf("input ended: %t; the call went on for %s, want %s", ended, got, want)
			}
		})
	}
}
