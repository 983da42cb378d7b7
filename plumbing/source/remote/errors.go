package remote

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/text/invisible"
)

// Reason is why a call to the server failed.
type Reason int

// The reasons that callers tell apart.
const (
	Unreachable Reason = iota
	// Denied means that the server does not know us, or does not let us in.
	Denied
	// Refused means that the server's rules reject the update.
	Refused
	// Raced means that the ref moved, or was being moved, by someone else.
	Raced
)

// Error is a failed call, in git's words, cleaned: the server wrote some of them.
type Error struct {
	Reason Reason
	text   string
}

func (e *Error) Error() string { return e.text }

// Failed reports whether err is a call that failed for the given reason.
func Failed(err error, reason Reason) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Reason == reason
}

func mentions(err error, phrases ...string) bool {
	return err != nil && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(err.Error(), phrase) })
}

const longestExplanation = 2000

func (r *Remote) explain(action string, err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	reason, fix := Unreachable, "check the network and the address (`git ctx remote set URL` changes it), then try again; your pages are safe on this machine"
	switch {
	case errors.As(err, new(*fault.Error)):
		// The caller's own time limit, which knows its way out.
		fix = fault.FixOf(err)
	case errors.Is(err, git.ErrSilent), errors.Is(err, context.DeadlineExceeded):
		fix = "try again; for a slow server, allow more seconds with CONTEXO_TIMEOUT or `timeout` in .contexo/config.toml"
	case r.Embedded && mentions(err, "does not appear to be a git repository"):
		fix = "make it again with `git ctx init`"
	case mentions(err, "No space left on device", "Disk quota exceeded"):
		reason, fix = Refused, "free some disk space, then run the command again"
	case mentions(err, "mismatched algorithms", "hash algorithm", "object format"):
		reason, fix = Refused, "pages are stored with SHA-1 and this remote uses SHA-256: choose another with `git ctx remote set URL`"
	case mentions(err, "stale info", "cannot lock ref", "failed to update ref", "incorrect old value", "reference already exists"):
		reason, fix = Raced, "run the command again"
	case mentions(err, "SSL certificate problem", "certificate verification failed"):
		fix = "tell git to trust the server's certificate: `git config http.sslCAInfo FILE`"
	case mentions(err, "Host key verification failed"):
		reason, fix = Denied, "connect once with ssh in a terminal, to accept the server's key"
	case mentions(err, "could not read Username", "could not read Password", "Authentication failed", "Permission denied (", "error: 401"):
		reason, fix = Denied, "sign in once with `git ctx pull` in a terminal, with a credential helper or ssh-agent to remember it"
	case mentions(err, "error: 403", "denied to", "permission denied for writing", "access denied", "read-only", "read only"):
		reason, fix = Denied, "ask the repository's owner for access; pushing pages needs write access"
	case mentions(err, "insufficient permission", "Permission denied", "unable to create temporary"):
		reason, fix = Refused, "give yourself write access to the folder that git names, then run the command again"
	case mentions(err, "[remote rejected]") && mentions(err, "Working directory has", "checked out"):
		reason, fix = Refused, "that repository has the branch checked out: commit its changes, or use a bare copy (`git clone --bare`)"
	case mentions(err, "[remote rejected]") && mentions(err, "ctx-proposal/"):
		reason, fix = Refused, "ask the repository's owner to let you create and delete branches named ctx-proposal/*"
	case mentions(err, "[remote rejected]") && strings.HasPrefix(r.Ref, "refs/heads/"):
		reason, fix = Refused, "if the branch is protected, send the pages for review with `git ctx push --propose`"
	case mentions(err, "[remote rejected]"):
		reason, fix = Refused, "if this host accepts only branches, use one: `git ctx remote set --ref refs/heads/contexo`"
	}
	words := invisible.Remove(WithoutCredentials(err.Error()))
	if len(words) > longestExplanation {
		words = strings.ToValidUTF8(words[:longestExplanation], "") + "..."
	}
	return fault.New(fault.Failed, fix, "%w", &Error{Reason: reason, text: action + ": " + words})
}
