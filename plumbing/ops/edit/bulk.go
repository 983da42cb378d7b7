package edit

import (
	"cmp"
	"context"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
)

// Draft is a finished page, and the hash of the file that it may replace: zero for none.
type Draft struct {
	Page     *page.Page
	Replaces plumbing.Hash
}

// WriteMany writes pages in one transaction, through the same gates as any
// write. Their dates are kept. A page that is refused is among the failures, and
// stops no other. With dryRun it only finds those.
func WriteMany(ctx context.Context, p *source.Source, drafts []Draft, dryRun bool) (source.Applied, error) {
	defaults, err := p.Defaults(ctx)
	if err != nil {
		return source.Applied{}, err
	}
	view, err := p.Store.View()
	if err != nil {
		return source.Applied{}, err
	}
	defer view.Close()
	names, err := p.Spellings(view)
	if err != nil {
		return source.Applied{}, err
	}
	var refused []store.Failure
	var olds []store.Local
	var contents [][]byte
	for i, draft := range drafts {
		filled := draft.Page.Clone()
		filled.Fill(defaults)
		data := filled.Bytes()
		old, err := view.Local(filled.Ref)
		if err == nil && old.Blob != draft.Replaces {
			err = pagefiles.ErrChanged
		}
		if err = cmp.Or(err, names.Check(filled.Ref), admit(view, old, data)); err != nil {
			refused = append(refused, store.Failure{Ref: filled.Ref, Err: err})
		} else if !dryRun {
			names.Add(filled.Ref)
			olds, contents = append(olds, old), append(contents, data)
		}
		p.Caller.Report("Checking pages", i+1, len(drafts))
	}
	// A file that has changed since it was checked fails by itself.
	applied, err := p.Update(ctx, func(tx *store.Tx) (err error) {
		for i, old := range olds {
			err = cmp.Or(err, tx.Put(old, contents[i]))
		}
		return err
	})
	applied.Failures = append(applied.Failures, refused...)
	return applied, err
}
