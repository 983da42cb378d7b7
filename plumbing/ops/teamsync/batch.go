package teamsync

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
)

// PushRequest says what to push. Slugs, Tag and Type each narrow it.
type PushRequest struct {
	Slugs []string
	Tag   string
	Type  page.Type
	// Also joins the batch, if changed, whatever the filters say.
	Also    []page.Ref
	Message string
	// Own is set for an agent's push, which sends only these pages unless Slugs
	// or Tag select others, and no deletion that Slugs does not name.
	Own *Own
	// DryRun prepares a preview and changes nothing.
	DryRun bool
	// Propose sends the batch to a new branch, for review.
	Propose bool
	// Recreate starts a vanished ref again. WithHistory sends the old commits too.
	Recreate, WithHistory bool
	// AllowedSecrets are fingerprints that a person at a terminal has passed.
	AllowedSecrets []string
}

// Action is what a push does to a page.
type Action string

// The actions, as the preview prints them.
const (
	New    Action = "NEW"
	Edit   Action = "EDIT"
	Delete Action = "DELETE"
)

// Item is one page of a batch, frozen as it was previewed.
type Item struct {
	page.Ref
	Action Action
	// Renamed is the other half of a rename: the two go together or not at all.
	Renamed page.Ref

	base        plumbing.Hash
	baseData    []byte
	file        plumbing.Hash // what was on disk
	fileUpdated time.Time
	data        []byte // the clean form; nil for a deletion
	local       bool   // it is marked private or draft
}

// Page is the version that is sent; nil for a deletion.
func (i *Item) Page() *page.Page { return source.ParsedOrNil(i.Ref, i.data) }

// Diff compares the page with the server's version.
func (i *Item) Diff() diff.Diff {
	return diff.Compare(source.ParsedOrNil(i.Ref, i.baseData), i.Page())
}

// ServedDiff is [Item.Diff] for a model, from which comments are withheld.
func (i *Item) ServedDiff() diff.Diff {
	return diff.Compare(source.WithoutComments(source.ParsedOrNil(i.Ref, i.baseData)), source.WithoutComments(i.Page()))
}

// Batch is a push that has been prepared but not sent.
type Batch struct {
	Server remote.Info
	Items  []Item
	// Pulled is what came in first. It is empty for a dry run.
	Pulled *Pulled
	// Conflicts are the chosen pages that are left out for being in conflict.
	Conflicts []page.Ref
	// Blocked means that one of them is new, so that nothing is sent this time.
	Blocked bool
	// Problems are files that cannot be sent.
	Problems []Problem
	// Missing files are not deleted for the team; HeldDeletions wait to be named.
	Missing, HeldDeletions []page.Ref
	// Local are the pages that are left out for being marked private or draft.
	Local []LocalPage
	// Unchosen is the unpushed work that an agent's push neither wrote nor selected.
	Unchosen []page.Ref
	// Proposing means that the batch goes to a new branch, as asked or as the team requires.
	Proposing bool
	// InReview are the chosen pages that are left out for being in an open proposal.
	InReview []page.Ref
	// Restarts means that the server has no ref, and gets the unchanged pages too.
	Restarts bool
	// Drifted, in a dry run, are the items that a real push would merge first.
	Drifted []page.Ref

	request PushRequest
	server  *remote.Remote
	head    plumbing.Hash
	epoch   int
}

// Refs lists the items' pages.
func (b *Batch) Refs() []page.Ref { return lists.Map(b.Items, func(i Item) page.Ref { return i.Ref }) }

// NeedsConfirmation reports whether the batch changes what teammates have.
func (b *Batch) NeedsConfirmation() bool {
	return slices.ContainsFunc(b.Items, func(i Item) bool { return i.Action != New })
}

// LeaveOut drops a page from the batch, with the other half of its rename.
func (b *Batch) LeaveOut(ref page.Ref) {
	b.Items = slices.DeleteFunc(b.Items, func(i Item) bool { return i.Ref == ref || i.Renamed == ref })
}

// Err is the outcome of a push that had to leave out some of what it was asked to send.
func (b *Batch) Err() error {
	if len(b.Conflicts) > 0 {
		return fault.New(fault.Conflict, "resolve them, then push again", "%d page(s) are in conflict, and were not sent", len(b.Conflicts))
	}
	for _, local := range b.Local {
		if local.In(b.request.Slugs) {
			return fault.New(fault.Failed, "remove that key to share it", "%s is marked private or draft, and was not sent", local.Path())
		}
	}
	for _, problem := range b.Problems {
		if ref, err := page.ParsePath(problem.Path); err == nil && ref.In(b.request.Slugs) {
			return fault.New(fault.Failed, "correct it, then push again", "%s was not sent", problem.Path)
		}
	}
	return nil
}

// Empty reports whether there is nothing to send.
func (b *Batch) Empty() bool { return b.Blocked || len(b.Items) == 0 && !b.Restarts }

func (b *Batch) sortItems() {
	rank := map[Action]int{New: 0, Edit: 1, Delete: 2}
	slices.SortFunc(b.Items, func(x, y Item) int { return cmp.Or(rank[x.Action]-rank[y.Action], x.Compare(y.Ref)) })
}
