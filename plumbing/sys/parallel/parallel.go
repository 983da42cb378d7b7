// Package parallel shares numbered jobs among workers that keep state of their own.
package parallel

import (
	"context"
	"iter"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// FewWorkers suits workers whose state takes much memory.
const FewWorkers = 4

// Do runs worker on at most that many cores. Between them, the workers are
// handed the jobs 0 to count-1, until one of them fails or ctx ends.
func Do(ctx context.Context, count, maxWorkers int, worker func(jobs iter.Seq[int]) error) error {
	group, running := errgroup.WithContext(ctx)
	var taken atomic.Int64
	jobs := func(yield func(int) bool) {
		for running.Err() == nil {
			if job := int(taken.Add(1)) - 1; job >= count || !yield(job) {
				return
			}
		}
	}
	for range min(count, maxWorkers, runtime.GOMAXPROCS(0)) {
		group.Go(func() error { return worker(jobs) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// Each is [Do] on every core, for jobs that need no state.
func Each(ctx context.Context, count int, work func(job int) error) error {
	return Do(ctx, count, count, func(jobs iter.Seq[int]) error {
		for job := range jobs {
			if err := work(job); err != nil {
				return err
			}
		}
		return nil
	})
}
