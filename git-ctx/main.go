// Command git-ctx is `git ctx`. Each command has one file, which parses its
// flags, calls plumbing and renders the result; root.go lists them.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"gitctx/git-ctx/internal/quietterm"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

func main() {
	quietterm.Restore()
	deferCollection()
	os.Exit(run(os.Args[1:]))
}

// exitCode is an error that ends a command which has already said what is wrong.
type exitCode fault.Kind

func (code exitCode) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

const exitInterrupted = 130

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal lets us clean up; a second one ends the process.
	context.AfterFunc(ctx, stop)

	a := newApp()
	err := execute(ctx, a, args)
	a.finish(ctx)
	err = cmp.Or(err, a.printErr)
	a.progress.clear()

	var code exitCode
	switch {
	case err == nil:
		return 0
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil:
		fmt.Fprintln(a.stderr, "Interrupted")
		return exitInterrupted
	}
	fmt.Fprint(a.stderr, "error: "+report.Error(err))
	return int(fault.KindOf(err))
}

const firstCollectionAt = 48 << 20

// deferCollection lets a short command end before its first garbage
// collection. Longer ones go back to Go's own pacing after that.
func deferCollection() {
	percent := debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstCollectionAt)
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
