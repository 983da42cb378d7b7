package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"gitctx/plumbing/ops/edit"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/report"
	"gitctx/plumbing/sys/fault"
)

// editText lets a person edit a copy of text until save accepts it. If it never
// does, the copy is kept.
func (a *app) editText(ctx context.Context, l *library.Library, ref page.Ref, text []byte, save func(context.Context, []byte) error) error {
	// Ctrl-C inside an editor reaches us too, and must not cost the edit.
	ctx = context.WithoutCancel(ctx)
	editor, err := l.Host.Git.Line(ctx, "var", "GIT_EDITOR")
	if err != nil {
		return fault.New(fault.Failed, "set one with `git config --global core.editor NAME`", "no editor: %w", err)
	}
	draft, err := writeDraft(l, ref, text)
	if err != nil {
		return err
	}
	for {
		if err = a.handOver(a.userProgram(editor, draft)); err != nil {
			err = fault.New(fault.Failed, "check `git var GIT_EDITOR`", "the editor %q failed: %w", editor, err)
		}
		edited, readErr := os.ReadFile(draft)
		if readErr != nil {
			return errors.Join(err, readErr)
		}
		if err == nil {
			err = save(ctx, edited)
		}
		if err == nil || bytes.Equal(edited, text) {
			return errors.Join(err, os.RemoveAll(filepath.Dir(draft)))
		}
		a.warn("error: " + report.Error(err))
		if !a.editAgain(ctx, err) {
			a.warn(fmt.Sprintf("Your text is kept in %s\n", draft))
			return exitCode(fault.KindOf(err))
		}
	}
}

// editAgain asks, when more editing could cure the error.
func (a *app) editAgain(ctx context.Context, cause error) bool {
	if !a.canAsk() || errors.As(cause, new(*edit.GuardError)) {
		return false
	}
	key, err := a.choose(ctx, "Edit it again?", answer{"y", "Yes"}, answer{"n", "No, keep my text aside"})
	return err == nil && key == "y"
}

// writeDraft puts a copy beside the store's own files, under the page's name.
func writeDraft(l *library.Library, ref page.Ref, text []byte) (string, error) {
	if err := os.MkdirAll(l.Home.DraftsDir(), 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(l.Home.DraftsDir(), "")
	if err != nil {
		return "", err
	}
	draft := filepath.Join(dir, string(ref.Slug)+".md")
	return draft, os.WriteFile(draft, text, 0o600)
}
