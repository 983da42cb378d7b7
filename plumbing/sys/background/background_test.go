package background

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestRequestsDuringARunAddOneMore(t *testing.T) {
	jobs, runs := Jobs{State: t.TempDir()}, 0
	err := jobs.Run(t.Context(), Fetch, func(ctx context.Context) error {
		if runs++; runs > 1 {
			return nil
		}
		jobs.Start(Fetch)
		jobs.Start(Fetch)
		return jobs.Run(ctx, Fetch, func(context.Context) error { return errors.New("two ran at once") })
	})
	if err != nil || runs != 2 {
		t.Errorf("it ran %d times: %v", runs, err)
	}
}

func TestStartEveryAsksOnceInAnInterval(t *testing.T) {
	jobs, runs := Jobs{State: t.TempDir()}, 0
	err := jobs.Run(t.Context(), Fetch, func(context.Context) error {
		if runs++; runs < 5 {
			jobs.StartEvery(Fetch, time.Hour)
		}
		return nil
	})
	if err != nil || runs != 2 {
		t.Errorf("it ran %d times: %v", runs, err)
	}
}
