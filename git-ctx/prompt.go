package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/charmbracelet/huh"
)

// canAsk reports whether a person is there to answer a question.
func (a *app) canAsk() bool { return isTerminal(a.stdin) && isTerminal(a.stderr) }

// ask shows one question on standard error. Ctrl-C ends the command.
func (a *app) ask(ctx context.Context, question huh.Field) error {
	a.progress.clear()
	// The basic colours suit light and dark terminals alike, and we never ask which this is.
	theme := huh.ThemeBase16()
	if !a.useColor(ctx) {
		theme = huh.ThemeBase()
	}
	err := huh.NewForm(huh.NewGroup(question)).
		WithTheme(theme).WithInput(a.stdin).WithOutput(a.stderr).
		WithAccessible(os.Getenv("TERM") == "dumb" || os.Getenv("ACCESSIBLE") != "").
		RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		fmt.Fprintln(a.stderr, "Interrupted")
		return exitCode(exitInterrupted)
	}
	return err
}

// choose asks for one of several options; the first is the default.
func choose[T comparable](ctx context.Context, a *app, title string, options ...huh.Option[T]) (T, error) {
	answer := options[0].Value
	err := a.ask(ctx, huh.NewSelect[T]().Title(title).Options(options...).Value(&answer))
	return answer, err
}

// confirm asks a question whose default answer is no.
func (a *app) confirm(ctx context.Context, title string) (bool, error) {
	var yes bool
	err := a.ask(ctx, huh.NewConfirm().Title(title).Value(&yes))
	return yes, err
}
