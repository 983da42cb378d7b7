// Package activity tells who pushed and who pulled. Pushes are the server's
// commits. Pulls are receipts: [Record] queues one, [Publish] sends the queue in
// the background, and [List] shows both together.
package activity

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/lists"
)

// Kind is what someone did.
type Kind string

// The kinds of event.
const (
	Push Kind = "push"
	Pull Kind = "pull"
)

// Event is one commit or one receipt. Its texts are clean single lines.
type Event struct {
	Kind   Kind      `json:"kind"`
	Time   time.Time `json:"time"`
	Author string    `json:"author"`
	Email  string    `json:"email"`
	// Client is empty for a commit that was made with another tool.
	Client string `json:"client"`
	Commit string `json:"commit"`
	Pages  int    `json:"pages"`
	// Only a push has a message and paths.
	Message string   `json:"message,omitempty"`
	Paths   []string `json:"paths"`
}

// Fetch learns the server's commits and receipts, and changes no page.
func Fetch(ctx context.Context, p *source.Source) error {
	_, err := p.Fetch(ctx, refspec)
	return err
}

// List gives the newest events first, as last fetched; it works offline. A
// limit of 0 means all.
func List(ctx context.Context, p *source.Source, limit int) ([]Event, error) {
	view, err := p.Store.View()
	if err != nil {
		return nil, err
	}
	defer view.Close()
	events, err := pulls(ctx, p, view.Objects)
	if err != nil {
		return nil, err
	}
	pushed, err := pushes(ctx, p, view, limit)
	if err != nil {
		return nil, err
	}
	events = append(events, pushed...)
	slices.SortStableFunc(events, func(a, b Event) int { return b.Time.Compare(a.Time) })
	if limit > 0 {
		events = events[:min(limit, len(events))]
	}
	return events, nil
}

func pushes(ctx context.Context, p *source.Source, view *store.View, limit int) ([]Event, error) {
	tip, err := view.Ref(store.ServerRef)
	if err != nil {
		return nil, err
	}
	entries, err := p.History.Entries(ctx, cmp.Or(tip, view.Head()), "", limit)
	return lists.Map(entries, func(e history.Entry) Event {
		return Event{
			Kind: Push, Time: e.Time, Author: e.Author, Email: e.Email, Client: e.Client,
			Commit: e.Hash.String(), Pages: len(e.Changes), Message: e.Subject, Paths: e.Paths(),
		}
	}), err
}

func pulls(ctx context.Context, p *source.Source, objects *store.Objects) ([]Event, error) {
	config, err := p.CurrentConfig()
	if err != nil {
		return nil, err
	}
	commits, err := p.StoreGit().Line(ctx, "for-each-ref", "--format=%(objectname)", refPrefix)
	var events []Event
	for commit := range strings.FieldsSeq(commits) {
		for _, r := range readReceipts(objects, plumbing.NewHash(commit)) {
			if r.Ref == config.Ref {
				events = append(events, r.event())
			}
		}
	}
	return events, err
}
