package teamsync

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/sys/parallel"
)

// checkSecrets scans everything that the batch would put on the server.
func (b *Batch) checkSecrets(ctx context.Context, p *source.Source, view *store.View) error {
	if b.Empty() {
		return nil
	}
	renamedFrom := map[page.Ref][]byte{}
	for _, item := range b.Items {
		if item.Action == Delete {
			renamedFrom[item.Renamed] = item.baseData
		}
	}
	found := make([][]source.Leak, len(b.Items)+2)
	err := parallel.Each(ctx, len(found), func(i int) (err error) {
		switch {
		case i == 0:
			found[i], err = source.Leaks("message", page.CleanText(b.request.Message), nil)
		case i == 1 && b.Restarts:
			found[i], err = b.pastLeaks(ctx, p, view)
		case i > 1:
			item, known := &b.Items[i-2], b.Items[i-2].baseData
			if known == nil {
				known = renamedFrom[item.Ref]
			}
			if b.Restarts {
				known = nil // the server has nothing
			}
			found[i], err = item.leaks(p, known)
		}
		return err
	})
	if err != nil {
		return err
	}
	return source.Refuse(slices.DeleteFunc(slices.Concat(found...), func(leak source.Leak) bool {
		return slices.Contains(b.request.AllowedSecrets, leak.Fingerprint)
	}))
}

func (i *Item) leaks(p *source.Source, known []byte) ([]source.Leak, error) {
	leaks, err := source.Leaks(i.Path(), string(i.data), func() ([]byte, error) { return known, nil })
	if len(leaks) == 0 {
		return nil, err
	}
	// Name the lines of the file as the person has it, not of its clean form.
	file, _ := p.Files.Read(i.Ref)
	inFile, _ := source.Leaks(i.Path(), page.CleanText(string(file)), nil)
	for n := range leaks {
		if at := slices.IndexFunc(inFile, func(l source.Leak) bool { return l.Fingerprint == leaks[n].Fingerprint }); at >= 0 {
			leaks[n] = inFile[at]
			inFile = slices.Delete(inFile, at, at+1)
		}
	}
	return leaks, nil
}

// pastLeaks scans what a restart sends besides the items: the head's other
// files or, with history, every old version and message.
func (b *Batch) pastLeaks(ctx context.Context, p *source.Source, view *store.View) ([]source.Leak, error) {
	start := b.head
	if !b.request.WithHistory {
		var err error
		if start, err = view.RootTree(b.head); err != nil {
			return nil, err
		}
	}
	objects, err := p.StoreGit().Run(ctx, "rev-list", "--objects", start.String())
	if err != nil {
		return nil, err
	}
	replaced := lists.Set(lists.Map(b.Refs(), page.Ref.Path))
	var ids, paths []string
	for line := range strings.Lines(string(objects)) {
		id, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		ids, paths = append(ids, id), append(paths, path)
	}
	var leaks []source.Leak
	err = p.StoreGit().Objects(ctx, ids, math.MaxInt, func(i int, o git.Object) error {
		if o.Kind == "tree" || replaced[paths[i]] && !b.request.WithHistory {
			return nil
		}
		where := fmt.Sprintf("%s (object %.8s, from the old history)", paths[i], o.ID)
		if paths[i] == "" {
			where = fmt.Sprintf("commit %.8s", o.ID)
		}
		found, err := source.Leaks(where, page.CleanText(string(o.Data)+"\n"), nil)
		leaks = append(leaks, found...)
		return err
	})
	return leaks, err
}
