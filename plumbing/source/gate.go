package source

import (
	"context"
	"fmt"
	"strings"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/secrets"
)

// Leak is a credential in a page or a message.
type Leak struct {
	Where string `json:"where"` // a page's path, or "message"
	secrets.Finding
}

// Leaks finds the credentials of text that the server does not have already.
// The base is read only if there is any.
func Leaks(where, text string, base func() ([]byte, error)) ([]Leak, error) {
	findings, err := secrets.Scan(text)
	if len(findings) > 0 && base != nil {
		var known []byte
		if known, err = base(); err == nil {
			findings, err = secrets.Added(text, page.CleanText(string(known)))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", where, err)
	}
	return lists.Map(findings, func(f secrets.Finding) Leak { return Leak{where, f} }), nil
}

// LeakError refuses a write or a push. It never holds a credential.
type LeakError struct{ Leaks []Leak }

const mostLeaksNamed = 20

func (e *LeakError) Error() string {
	var text strings.Builder
	text.WriteString("refused, because this looks like a credential:")
	for _, leak := range e.Leaks[:min(len(e.Leaks), mostLeaksNamed)] {
		fmt.Fprintf(&text, "\n  %s: line %d: %s (fingerprint %s)", leak.Where, leak.Line, leak.Rule, leak.Fingerprint)
	}
	if more := len(e.Leaks) - mostLeaksNamed; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

// Refuse is the error for leaks, or nil when there is none.
func Refuse(leaks []Leak) error {
	if len(leaks) == 0 {
		return nil
	}
	return fault.New(fault.Failed,
		"replace it with a placeholder such as <REDACTED>; if it is no secret, a person can put it in the file by hand "+
			"and run `git ctx push --allow-secret FINGERPRINT` in a terminal",
		"%w", &LeakError{Leaks: leaks})
}

// Defaults holds the keys that a page gets when it has none.
func (p *Source) Defaults(ctx context.Context) (*page.Page, error) {
	user, err := p.Git.User(ctx)
	now := time.Now().UTC()
	return &page.Page{Author: user.DisplayName(), Agent: page.HumanAgent, Created: now, Updated: now}, err
}
