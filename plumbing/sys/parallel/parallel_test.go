package parallel

import (
	"context"
	"errors"
	"iter"
	"math"
	"sync/atomic"
	"testing"
)

func TestEachJobIsDoneOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		done := make([]atomic.Int32, count)
		err := Do(t.Context(), count, FewWorkers, func(jobs iter.Seq[int]) error {
			for job := range jobs {
				done[job].Add(1)
			}
			return nil
		})
		for job := range done {
			if times := done[job].Load(); times != 1 || err != nil {
				t.Fatalf("job %d of %d was done %d times: %v", job, count, times, err)
			}
		}
	}
}

func TestFailureOrCancellationStopsEveryWorker(t *testing.T) {
	for _, want := range []error{errors.New("broken"), context.Canceled} {
		ctx, cancel := context.WithCancel(t.Context())
		// There are more jobs than could ever be done.
		err := Do(ctx, math.MaxInt, FewWorkers, func(jobs iter.Seq[int]) error {
			for job := range jobs {
				if job == 10 && errors.Is(want, context.Canceled) {
					cancel()
				} else if job == 10 {
					return want
				}
			}
			return nil
		})
		if cancel(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
