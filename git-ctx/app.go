package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/report"
	"gitctx/plumbing/source"
	"gitctx/plumbing/sys/git"
)

// app is what every command shares: the streams, and the project once asked for.
type app struct {
	stdin          *os.File
	stdout, stderr *os.File

	asJSON   bool // --json was given
	opened   *library.Library
	progress *progress
	colored  *bool
	printErr error // a failed write to stdout, which fails the command
}

func newApp() *app {
	return &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, progress: &progress{out: os.Stderr}}
}

// project opens the project around the working directory.
func (a *app) project() (*library.Library, error) {
	var err error
	if a.opened == nil {
		a.opened, err = library.Open(".", a.caller())
	}
	return a.opened, err
}

// inProject makes a command's RunE out of a function that needs the project.
func (a *app) inProject(run func(ctx context.Context, l *library.Library, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		l, err := a.project()
		if err != nil {
			return err
		}
		return run(cmd.Context(), l, args)
	}
}

// finish follows every command.
func (a *app) finish(ctx context.Context) {
	if a.opened != nil {
		a.opened.Home.Shelter(ctx)
		a.warn(a.opened.Home.TakeNotices())
	}
}

func (a *app) caller() source.Caller {
	caller := source.Caller{Attendance: git.Scripted, OneShot: true}
	if isTerminal(a.stderr) {
		caller.Attendance = git.Interactive
		caller.Progress = a.progress.update
	}
	return caller
}

// onTerminal reports whether a person reads standard output, directly or
// through a pager that git started.
func (a *app) onTerminal() bool {
	return isTerminal(a.stdout) || os.Getenv("GIT_PAGER_IN_USE") != "" && isTerminal(a.stderr)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// print writes text, which brings its own final newline, to standard output.
func (a *app) print(text string) {
	a.progress.clear()
	if _, err := a.stdout.WriteString(text); err != nil {
		a.printErr = err
	}
}

// warn writes to standard error what is no part of a command's result.
func (a *app) warn(text string) {
	a.progress.clear()
	fmt.Fprint(a.stderr, text)
}

// printJSON is the output of --json.
func printJSON[T any](a *app, result T) error {
	text, err := report.JSON(result)
	a.print(text)
	return err
}

// printResult prints a result as JSON, or else its text.
func printResult[T any](a *app, result T, text string) error {
	if a.asJSON {
		return printJSON(a, result)
	}
	a.print(text)
	return nil
}

// pageResult is printResult for a result that may be long, or may have failed.
func pageResult[T any](ctx context.Context, a *app, result T, err error, render func(T) string) error {
	switch {
	case err != nil:
		return err
	case a.asJSON:
		return printJSON(a, result)
	}
	a.page(ctx, render(result))
	return nil
}

// tell prints what leads up to a result, and keeps it out of the way of JSON.
func (a *app) tell(text string) {
	if a.asJSON {
		a.warn(text)
	} else {
		a.print(text)
	}
}

// readInput reads standard input up to limit bytes, or until Ctrl-C.
func (a *app) readInput(ctx context.Context, limit int64) ([]byte, error) {
	var data []byte
	done := make(chan error, 1)
	go func() {
		var err error
		data, err = io.ReadAll(io.LimitReader(a.stdin, limit))
		done <- err
	}()
	select {
	case err := <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
