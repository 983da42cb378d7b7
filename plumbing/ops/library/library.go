// Package library is the only way to read pages, for the command line, MCP, hooks
// and the web view alike. It has one rule for names, and one step that says what
// bears on trusting a page. Start at [Open].
//
// A caller's deadline decides how much work is done. Under a short one, caches that
// need much building are left to a background job, and the answer is [ErrIncomplete].
package library

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/fault"
)

// ErrNotInitialized is a repository without a store.
var ErrNotInitialized = errors.New("git-ctx is not set up in this repository")

// ErrIncomplete is an answer that was cut short. A later call gives all of it.
var ErrIncomplete = catalog.ErrIncomplete

// The catalog's types that a reader meets.
type (
	Entry    = catalog.Entry
	Filter   = catalog.Filter
	Query    = catalog.Query
	TagCount = catalog.TagCount
)

// Library is the sources of pages that one repository reads.
type Library struct {
	Host *host.Host
	// Home is the source that is written to, and whose anchors are about Host.
	Home    *source.Source
	sources []*source.Source
}

// New does no I/O. A name is looked up in the sources in their order.
func New(h *host.Host, home *source.Source, others ...*source.Source) *Library {
	return &Library{Host: h, Home: home, sources: append([]*source.Source{home}, others...)}
}

// Locate gives the library of the repository around dir, whether or not its store
// exists. One that is out of place is put right first.
func Locate(dir string, caller source.Caller) (*Library, error) {
	h, err := host.Find(dir)
	if err != nil {
		return nil, err
	}
	home := source.Open(source.Spec{Dir: h.PagesDir(), GitDir: h.StoreDir()}, source.Access{Caller: caller, Git: h.Git, Rules: h})
	if caller.Background {
		return New(h, home), nil
	}
	return New(h, home), home.Settle()
}

// Open is [Locate] for a repository that is set up. It starts no process.
func Open(dir string, caller source.Caller) (*Library, error) {
	l, err := Locate(dir, caller)
	if err != nil {
		return nil, err
	}
	// A git directory cannot be committed, so a cloned repository cannot pose as
	// a store and choose where pages go.
	if err = fs.ErrNotExist; l.Home.HasStore() && (!caller.Background || !l.Home.Wiped()) {
		_, err = l.Home.CurrentConfig()
	}
	if err == nil && l.Home.Wiped() {
		err = l.Home.Revive(context.Background())
	} else if errors.Is(err, fs.ErrNotExist) {
		err = fault.New(fault.Failed, "run `git ctx init`", "%w", ErrNotInitialized)
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

// OpenForHook is [Open] for a caller that can show no error. It gives nil for one, and logs it.
func OpenForHook(dir, hook string) *Library {
	l, err := Open(dir, source.Caller{OneShot: true})
	if err != nil && !errors.Is(err, ErrNotInitialized) && !errors.Is(err, host.ErrNoRepository) {
		if h, _ := host.Find(dir); h != nil {
			h.Errors().Record(hook, err)
		}
	}
	return l
}

// Resolve gives the page that a slug or a path means, which may follow "SOURCE:".
func (l *Library) Resolve(name string, kind page.Type) (_ *source.Source, ref page.Ref, err error) {
	for _, s := range l.sources {
		if rest, qualified := strings.CutPrefix(name, s.Name+":"); qualified {
			ref, err = s.Find(rest, kind)
			return s, ref, err
		}
	}
	for _, s := range l.sources {
		if ref, err = s.Find(name, kind); !errors.Is(err, source.ErrNoPage) {
			return s, ref, err
		}
	}
	return nil, ref, err
}

// Tags gives every tag, the most used first.
func (l *Library) Tags(ctx context.Context) ([]TagCount, error) { return l.Home.Catalog.Tags(ctx) }

// Refresh builds every cache, so that callers in a hurry find them.
func (l *Library) Refresh(ctx context.Context) (err error) {
	for _, s := range l.sources {
		err = errors.Join(err, s.Catalog.Refresh(ctx))
	}
	return err
}

// cutShort hands the work that a deadline stopped to the background.
func (l *Library) cutShort(err error) error {
	if !errors.Is(err, ErrIncomplete) && !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	l.Home.Jobs().Start(background.Refresh)
	return fmt.Errorf("%w: %w", ErrIncomplete, err)
}
