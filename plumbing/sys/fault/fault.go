// Package fault gives an error a kind, which decides the exit code, and a fix
// that the user can act on.
package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"
)

// Kind classifies an error. Its value is the exit code.
type Kind int

// The kinds of error.
const (
	Failed Kind = iota + 1
	Usage
	Conflict
	NeedsConfirmation
)

// Error is a cause with its remedy. Its text is the cause alone; see [FixOf].
type Error struct {
	Kind  Kind
	Cause error
	Fix   string
}

// New formats a cause as [fmt.Errorf] does. The fix says what to do or run.
func New(kind Kind, fix, format string, args ...any) error {
	return &Error{Kind: kind, Cause: fmt.Errorf(format, args...), Fix: fix}
}

func (e *Error) Error() string { return e.Cause.Error() }
func (e *Error) Unwrap() error { return e.Cause }

// KindOf classifies any error; one with no kind has simply failed.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return Failed
}

// FixOf gives the remedy for err, or "" when none is known.
func FixOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok && e.Fix != "" {
		return e.Fix
	}
	return diskFix(err)
}

// diskFix covers the failures that any write can meet.
func diskFix(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "free some disk space, then run the command again"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "give yourself access to that file or folder, then run the command again"
	}
	return ""
}
