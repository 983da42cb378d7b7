package library

import (
	"context"
	"slices"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/sys/lists"
)

// mostInferred bounds the pages that are judged for a file which every page names.
const mostInferred = 200

// withInferred adds the pages whose prose names one of the paths, a symbol there or a
// folder above. The strongest ties come first, then the pages that name least else.
func (l *Library) withInferred(ctx context.Context, anchored []Answer, paths []string, commits int) ([]Answer, error) {
	tie, done := anchor.Infer(ctx, l.Host, paths, commits)
	defer done()
	namers, err := l.Home.Catalog.Naming(ctx, func(name string) int { return int(tie(name)) }, mostInferred)
	namers = slices.DeleteFunc(namers, func(n catalog.Namer) bool {
		return slices.ContainsFunc(anchored, func(a Answer) bool { return a.Ref == n.Ref })
	})
	if err != nil || len(namers) == 0 {
		return anchored, l.cutShort(err)
	}
	slices.SortStableFunc(namers, func(a, b catalog.Namer) int { return trueFirst(!a.Superseded(), !b.Superseded()) })
	pages, _ := l.Judge(ctx, lists.Map(namers, func(n catalog.Namer) Entry { return n.Entry }))
	for i, p := range pages {
		anchored = append(anchored, Answer{Page: p, Names: namers[i].Named, Tie: anchor.Tie(namers[i].Strength)})
	}
	return anchored, nil
}
