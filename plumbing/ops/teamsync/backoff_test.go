package teamsync

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestBackOffSpreadsOverItsWindow(t *testing.T) {
	for _, c := range []struct {
		attempt time.Duration
		retries int
		window  time.Duration
	}{
		{time.Millisecond, 1, 40 * time.Millisecond},
		{100 * time.Millisecond, 2, 400 * time.Millisecond},
		{100 * time.Millisecond, 100, 3200 * time.Millisecond},
		{time.Minute, 1, 8 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			shortest, longest := c.window, time.Duration(0)
			for range 200 {
				start := time.Now()
				if err := backOff(t.Context(), c.attempt, c.retries); err != nil {
					t.Fatal(err)
				}
				shortest, longest = min(shortest, time.Since(start)), max(longest, time.Since(start))
			}
			if shortest > c.window/4 || longest < c.window*3/4 || longest >= c.window {
				t.Errorf("retry %d of an attempt of %s waits %s to %s, want 0 to %s", c.retries, c.attempt, shortest, longest, c.window)
			}
		})
	}
}

func TestBackOffEndsWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if err := backOff(ctx, time.Minute, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
