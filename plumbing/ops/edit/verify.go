package edit

import (
	"context"
	"fmt"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
)

// Repin says what [Verify] does beyond following the page's anchors.
type Repin struct {
	// Code replaces all anchors, unless it is empty.
	Code []string
	// DropGone removes anchors whose code is gone, which are otherwise an error.
	DropGone bool
}

// Verified is the outcome of [Verify].
type Verified struct {
	*Written
	// Anchors are the page's anchors afterwards.
	Anchors []anchor.Verdict `json:"anchors"`
	Dropped []string         `json:"dropped"`
}

// Verify records that a page is true of the code as it is now: each anchor is
// pinned again at its current place. An unmerged one stays as it is, since its
// code is not here to be checked.
func Verify(ctx context.Context, l *library.Library, ref page.Ref, how Repin) (Verified, error) {
	p := l.Home
	var verified Verified
	before, err := p.Files.Page(ref)
	if err != nil {
		return verified, err
	}
	// Git is asked before the store is locked.
	var pinned []page.Anchor
	if len(how.Code) > 0 {
		pinned, err = anchor.Pin(ctx, l.Host, how.Code)
	} else {
		pinned, verified.Dropped, err = repin(ctx, l, before, how.DropGone)
	}
	if err != nil {
		return verified, err
	}
	verified.Written, err = Update(ctx, p, ref, func(draft *page.Page) error {
		if !slices.Equal(draft.Code, before.Code) {
			return fault.New(fault.Failed, "read the page, then verify it again", "the anchors of %s changed meanwhile", ref.Slug)
		}
		draft.Code = pinned
		return nil
	})
	if err == nil {
		verified.Anchors, err = anchor.Judge(ctx, l.Host, pinned)
	}
	return verified, err
}

func repin(ctx context.Context, l *library.Library, old *page.Page, dropGone bool) (pinned []page.Anchor, dropped []string, err error) {
	reanchor := fmt.Sprintf("name its code with `git ctx verify %s --code PATH`", old.Slug)
	if len(old.Code) == 0 {
		return nil, nil, fault.New(fault.Failed, reanchor, "%s has no code anchors", old.Slug)
	}
	verdicts, err := anchor.Judge(ctx, l.Host, old.Code)
	if err != nil {
		return nil, nil, err
	}
	for i, v := range verdicts {
		now := old.Code[i]
		switch target, _ := v.Target(); {
		case v.State == anchor.Gone && dropGone:
			dropped = append(dropped, v.Ref)
			continue
		case v.State == anchor.Gone:
			return nil, nil, fault.New(fault.Failed, reanchor+", or remove that anchor with --drop-gone",
				"cannot verify %s: %.200s is gone: %s", old.Slug, v.Ref, v.Cause)
		case v.State != anchor.Unmerged:
			again, err := anchor.Pin(ctx, l.Host, []string{target.String()})
			if err != nil {
				return nil, nil, err
			}
			// A newer commit alone is no reason to make teammates pull the page.
			if again[0].Ref != now.Ref || again[0].Fingerprint != now.Fingerprint || v.Unmerged {
				now = again[0]
			}
		}
		pinned = lists.AppendNew(pinned, now)
	}
	return pinned, dropped, nil
}

// pinAnew follows a rewrite, which describes the code as it is now. An anchor
// that cannot be pinned again stays as it is, and so stays stale.
func pinAnew(ctx context.Context, l *library.Library, anchors []page.Anchor) []page.Anchor {
	verdicts, _ := anchor.Judge(ctx, l.Host, anchors)
	for i, v := range verdicts {
		if target, _ := v.Target(); v.State == anchor.Changed {
			if again, err := anchor.Pin(ctx, l.Host, []string{target.String()}); err == nil {
				anchors[i] = again[0]
			}
		}
	}
	return anchors
}
