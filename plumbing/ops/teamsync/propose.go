package teamsync

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// A proposal is a batch sent to a new branch instead of the server's ref. Its
// pages keep their bases, so they remain local work that a pull merges into;
// review.go finds out what became of them.

const (
	branchPrefix   = "refs/heads/"
	proposalPrefix = "ctx-proposal/"
)

// Proposal is a branch that waits for review.
type Proposal struct {
	Branch string     `json:"branch"`
	Pages  []page.Ref `json:"pages"`
}

// proposalsOf groups the proposed pages by branch.
func proposalsOf(view *store.View) []Proposal {
	pages := map[string][]page.Ref{}
	for ref, proposed := range view.Proposals() {
		pages[proposed.Branch] = append(pages[proposed.Branch], ref)
	}
	var proposals []Proposal
	for _, branch := range slices.Sorted(maps.Keys(pages)) {
		proposals = append(proposals, Proposal{Branch: branch, Pages: page.Union(pages[branch])})
	}
	return proposals
}

// MustPropose reports whether a push goes to review, as asked or by the team's
// rule. It fails if it should, but cannot.
func MustPropose(ctx context.Context, p *source.Source, server remote.Info, asked bool) (bool, error) {
	config, err := p.CurrentConfig()
	var required bool
	if err == nil && p.Rules != nil {
		required, err = p.Rules.RequiresReview(ctx, config.Remote)
	}
	if err != nil {
		return false, err
	}
	if !asked && (!required || server.Embedded) {
		return false, nil
	}
	const fix = "keep the pages on a branch: `git ctx remote set --ref refs/heads/contexo`"
	switch {
	case server.Embedded:
		return false, fault.New(fault.Failed, "choose a remote and a branch: `git ctx remote set URL --ref refs/heads/contexo`", "nobody else can see a proposal on the embedded remote")
	case strings.HasPrefix(server.Ref, branchPrefix):
		return true, nil
	case asked:
		return false, fault.New(fault.Failed, fix, "a proposal needs a branch to be merged into, and %s is none", server.Ref)
	}
	return false, fault.New(fault.Failed, fix, "%s asks for review, which needs a branch to merge into, and %s is none", host.TeamFile, server.Ref)
}

// propose sends the batch to a new branch that starts at the server's tip.
func (b *Batch) propose(ctx context.Context, p *source.Source, pushed *Pushed) error {
	if err := b.catchUp(p); err != nil || b.Empty() {
		return err
	}
	if b.head.IsZero() {
		if err := b.startBranch(ctx, p); err != nil {
			return err
		}
		if err := b.catchUp(p); err != nil || b.Empty() {
			return err
		}
	}
	commit, err := b.commit(ctx, p)
	if err != nil {
		return err
	}
	branch := fmt.Sprintf("%s%.40s-%.8s", proposalPrefix, b.Items[0].Slug, commit)
	// Recorded first, in case we are killed once the server has the branch.
	if err := b.recordProposal(ctx, p, store.Proposed{Branch: branch, Commit: commit}); err != nil {
		return err
	}
	p.Caller.Report("Sending", 0, 0)
	link, err := b.server.CreateBranch(ctx, branchPrefix+branch, commit)
	if err != nil {
		// If it arrived after all, proposing again does no harm.
		_ = forgetProposal(context.WithoutCancel(ctx), p, branch)
		return err
	}
	pushed.Count, pushed.Head, pushed.Branch, pushed.Link = len(b.Items), b.head.String(), branch, link
	// And again: a pull in between, finding no branch yet, takes it for withdrawn.
	return b.recordProposal(context.WithoutCancel(ctx), p, store.Proposed{Branch: branch, Commit: commit, Sent: true})
}

// startBranch gives the first proposal an empty commit to be merged into.
func (b *Batch) startBranch(ctx context.Context, p *source.Source) error {
	objects := p.Store.Objects()
	defer objects.Close()
	empty, err := objects.EditTree(plumbing.ZeroHash)
	if err != nil {
		return err
	}
	root, err := writeCommit(ctx, p, objects, empty, plumbing.ZeroHash, "Start the team's pages\n\n"+clientTrailer+git.Client(ctx))
	if err != nil {
		return err
	}
	if err := b.server.Swap(ctx, b.Server.Ref, plumbing.ZeroHash, root); err != nil {
		return err
	}
	_, err = apply(ctx, p, b.Server, sighting{tip: root}, pushing)
	return err
}

func (b *Batch) recordProposal(ctx context.Context, p *source.Source, proposed store.Proposed) error {
	_, err := p.Update(ctx, func(tx *store.Tx) error {
		for _, item := range b.Items {
			proposed.Base, proposed.Blob = item.base, plumbing.ZeroHash
			if item.data != nil {
				proposed.Blob = pagefiles.BlobHash(item.data)
			}
			tx.Propose(item.Ref, proposed)
		}
		return nil
	})
	return err
}

func forgetProposal(ctx context.Context, p *source.Source, branch string) error {
	_, err := p.Update(ctx, func(tx *store.Tx) error {
		for ref, proposed := range tx.Proposals() {
			if proposed.Branch == branch {
				tx.EndProposal(ref)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return p.Store.SetRefs(ctx, store.RefUpdate{Name: copyOfBranch(branch)})
}

// Withdrawn is a proposal whose pages are unpushed work again.
type Withdrawn struct {
	Proposal
	// BranchKept means that someone added commits to the branch, so it stays.
	BranchKept bool `json:"branch_kept"`
}

// Withdraw takes back the proposals that hold one of slugs, or all, and deletes
// their branches. It pulls first, since one may have been merged.
func Withdraw(ctx context.Context, p *source.Source, slugs []string) ([]Withdrawn, *Pulled, error) {
	server, err := p.Server(ctx)
	if err != nil {
		return nil, nil, err
	}
	pulled, err := follow(ctx, p, server, pushing)
	if err != nil {
		return nil, nil, err
	}
	view, err := p.Store.View()
	if err != nil {
		return nil, pulled, err
	}
	view.Close()
	chosen, err := chooseProposals(proposalsOf(view), slugs)
	if err != nil {
		return nil, pulled, err
	}
	var withdrawn []Withdrawn
	for _, proposal := range chosen {
		err := server.Swap(ctx, branchPrefix+proposal.Branch, view.Proposal(proposal.Pages[0]).Commit, plumbing.ZeroHash)
		amended := remote.Failed(err, remote.Raced)
		if err == nil || amended {
			err = forgetProposal(ctx, p, proposal.Branch)
		}
		if err != nil {
			return withdrawn, pulled, err
		}
		withdrawn = append(withdrawn, Withdrawn{Proposal: proposal, BranchKept: amended})
	}
	return withdrawn, pulled, nil
}

func chooseProposals(all []Proposal, slugs []string) ([]Proposal, error) {
	if len(slugs) == 0 {
		return all, nil
	}
	holds := func(proposal Proposal, slugs ...string) bool {
		return slices.ContainsFunc(proposal.Pages, func(ref page.Ref) bool { return ref.In(slugs) })
	}
	for _, slug := range slugs {
		if !slices.ContainsFunc(all, func(proposal Proposal) bool { return holds(proposal, slug) }) {
			return nil, fault.New(fault.Failed, "see the open proposals with `git ctx status`", "%q is in no open proposal", slug)
		}
	}
	return slices.DeleteFunc(all, func(proposal Proposal) bool { return !holds(proposal, slugs...) }), nil
}
