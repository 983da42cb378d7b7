package teamsync

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
)

// State is where the pages stand against the server.
type State struct {
	Server     remote.Info `json:"server"`
	User       git.User    `json:"user"`
	LocalPages int         `json:"local_pages"`
	// LastPull is the server commit of the last pull; empty for never.
	LastPull    string     `json:"last_pull"`
	NeverPushed []page.Ref `json:"never_pushed"`
	Edited      []page.Ref `json:"edited"`
	Conflicts   []page.Ref `json:"conflicts"`
	// Removed is pending rm and mv. Missing files are gone without one.
	Removed  []page.Ref `json:"removed"`
	Missing  []page.Ref `json:"missing"`
	Problems []Problem  `json:"problems"`
	// Local pages are marked private or draft, and are not among the unpushed.
	Local []LocalPage `json:"private_or_draft"`
	// Proposals wait for review. Their pages are in the lists above only if changed since.
	Proposals []Proposal `json:"proposals"`

	// Reached says whether the server answered, and so whether the fields
	// below are known. When it did not, ServerError says why, unless it was not asked.
	Reached     bool       `json:"-"`
	ServerError error      `json:"-"`
	Drifted     []page.Ref `json:"-"`
	// Vanished means that the server no longer has the ref.
	Vanished bool `json:"vanished"`
}

// Denied reports whether the server refused to let us in.
func (s *State) Denied() bool { return remote.Failed(s.ServerError, remote.Denied) }

// Status changes no page. With askServer it fetches, while it scans the files.
func Status(ctx context.Context, p *source.Source, askServer bool) (*State, error) {
	s := &State{}
	var tip plumbing.Hash
	var group errgroup.Group
	group.Go(func() error {
		server, err := p.Server(ctx)
		if err != nil {
			return err
		}
		s.Server = server.Info
		if askServer {
			tip, s.ServerError = server.Fetch(ctx)
			s.Reached = s.ServerError == nil
		}
		s.User, err = p.Git.User(ctx)
		return err
	})
	var unreadable []Problem
	group.Go(func() (err error) {
		unreadable, err = p.Catalog.Problems(ctx)
		return err
	})
	var view *store.View
	err := p.Repair(ctx)
	if err == nil {
		view, err = p.Store.View()
	}
	if err == nil {
		defer view.Close()
		err = s.fill(p, view)
	}
	if err = cmp.Or(err, group.Wait()); err != nil {
		return nil, err
	}
	for _, problem := range unreadable {
		if !slices.ContainsFunc(s.Problems, func(known Problem) bool { return known.Path == problem.Path }) {
			s.Problems = append(s.Problems, problem)
		}
	}
	if s.Reached {
		s.Vanished = HasVanished(view, s.Server, tip)
		s.Drifted, err = drifted(view, tip)
	}
	return s, err
}

func (s *State) fill(p *source.Source, view *store.View) error {
	changes, err := findLocalChanges(p, view, view.Stranded())
	if err != nil {
		return err
	}
	files, err := p.Files.Scan()
	if err != nil {
		return err
	}
	changes.dropProposed(view)
	s.Local = changes.takeLocal(p, view)
	s.Proposals = proposalsOf(view)
	s.LocalPages, s.LastPull = len(files.Files), store.HashText(view.LastPull())
	s.NeverPushed, s.Edited, s.Removed = refsOf(changes.created), refsOf(changes.edited), refsOf(changes.removed)
	s.Conflicts, s.Missing = view.InConflict(), changes.missing
	if s.Problems, err = p.Files.Strays(); err != nil {
		return err
	}
	for _, ref := range view.Refs() {
		if cause := view.Standing(ref).Withheld; cause != "" {
			s.Problems = append(s.Problems, notWritten(ref.Path(), cause))
		}
	}
	strays, err := view.HeadPages().Strays()
	s.Problems = append(s.Problems, strayProblems(strays)...)
	return err
}

// HasVanished reports whether the server, now at tip, has lost the ref that this copy follows.
func HasVanished(view *store.View, server remote.Info, tip plumbing.Hash) bool {
	return tip.IsZero() && !view.Head().IsZero() && view.Remote() == server.Source()
}

// drifted lists the pages that a pull would have something new for.
func drifted(view *store.View, tip plumbing.Hash) ([]page.Ref, error) {
	if tip.IsZero() {
		return []page.Ref{}, nil
	}
	changes, err := view.Behind(tip)
	// What was pulled, but could not be applied, is reported in its own way.
	return refsOf(slices.DeleteFunc(changes, func(c store.Change) bool {
		pulled, _ := view.HeadPages().Blob(c.Ref)
		entry := view.Standing(c.Ref)
		return (entry.Conflict || entry.Withheld != "") && pulled == c.New
	})), err
}
