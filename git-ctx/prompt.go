package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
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
		WithAccessible(plainPrompts()).
		RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) {
		fmt.Fprintln(a.stderr, "Interrupted")
		return exitCode(exitInterrupted)
	}
	return err
}

// plainPrompts asks with numbered lines, for a dumb terminal or a screen reader.
func plainPrompts() bool { return os.Getenv("TERM") == "dumb" || os.Getenv("ACCESSIBLE") != "" }

// answer is one line of a menu, and the key that takes it at once.
type answer struct{ key, label string }

// choose returns the key of the chosen answer. The first is the default.
func (a *app) choose(ctx context.Context, title string, answers ...answer) (string, error) {
	m := &menu{answers: answers, chosen: answers[0].key}
	options := make([]huh.Option[string], len(answers))
	for i, answer := range answers {
		if !plainPrompts() {
			answer.label = "[" + answer.key + "] " + answer.label
		}
		options[i] = huh.NewOption(answer.label, answer.key)
	}
	m.Select = huh.NewSelect[string]().Title(title).Options(options...).Value(&m.chosen)
	err := a.ask(ctx, m)
	return cmp.Or(m.typed, m.chosen), err
}

// confirm asks a question whose default answer is no.
func (a *app) confirm(ctx context.Context, title string) (bool, error) {
	key, err := a.choose(ctx, title, answer{"n", "No"}, answer{"y", "Yes"})
	return key == "y" && err == nil, err
}

// menu adds single-key answers, as in `git add -p`, to huh's list.
type menu struct {
	*huh.Select[string]
	answers       []answer
	chosen, typed string
}

func (m *menu) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.typed != "" {
		return m, nil
	}
	if key, ok := msg.(tea.KeyMsg); ok && key.Type == tea.KeyRunes && !key.Paste && !m.GetFiltering() {
		for _, answer := range m.answers {
			if strings.EqualFold(string(key.Runes[0]), answer.key) {
				m.typed = answer.key
				return m, huh.NextField
			}
		}
	}
	_, cmd := m.Select.Update(msg)
	return m, cmd
}
