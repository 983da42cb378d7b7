// Package timeline tells how pages came to be: the team's [Log], a page's
// [History], a [Diff] of two versions, [Blame] by section, and a page [At] a
// revision. It reads only the pulled history and the page files: never the
// network, and never the versions that are kept for undo.
package timeline

import (
	"context"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/sys/lists"
)

// Commit is who changed pages, when and why.
type Commit struct {
	Hash    string    `json:"commit"`
	Author  string    `json:"author"`
	Email   string    `json:"email"`
	Time    time.Time `json:"time"`
	Message string    `json:"message"`
	Client  string    `json:"client,omitempty"`
}

// Short is the abbreviated hash.
func (c Commit) Short() string { return c.Hash[:8] }

func commitOf(c history.Commit) *Commit {
	return &Commit{c.Hash.String(), c.Author, c.Email, c.Time, c.Subject, c.Client}
}

// Entry is one line of the log.
type Entry struct {
	Commit
	Paths []string `json:"paths"`
}

// Log lists the commits, newest first. Given a type, it lists those that changed
// a page of that type. A limit of 0 means all.
func Log(ctx context.Context, p *source.Source, only page.Type, limit int) ([]Entry, error) {
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	commits, err := p.History.Entries(ctx, view.Head(), only, limit)
	return lists.Map(commits, func(c history.Entry) Entry { return Entry{*commitOf(c.Commit), c.Paths()} }), err
}
