package teamsync

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/store"
)

// checkSecrets scans everything that the batch would put on the server.
func (b *Batch) checkSecrets(ctx context.Context, p *source.Source, view *store.View) error {
	if b.Empty() {
		return nil
	}
	found := make([][]source.Leak, len(b.Items)+2)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() (err error) {
		found[0], err = source.Leaks("message", page.CleanText(b.request.Message), nil)
		return err
	})
	if b.Restarts {
		group.Go(func() (err error) {
			found[1], err = b.pastLeaks(ctx, p, view)
			return err
		})
	}
	renamedFrom := map[page.Ref][]byte{}
	for _, item := range b.Items {
		if item.Action == Delete {
			renamedFrom[item.Renamed] = item.baseData
		}
	}
	for i := range b.Items {
		group.Go(func() (err error) {
			item, known := &b.Items[i], b.Items[i].baseData
			if known == nil {
				known = renamedFrom[item.Ref]
			}
			if b.Restarts {
				known = nil // the server has nothing
			}
			found[i+2], err = item.leaks(p, known)
			return err
		})
	}
	if err := group.Wait(); err != nil {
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
	replaced := map[string]bool{}
	for _, item := range b.Items {
		replaced[item.Path()] = !b.request.WithHistory
	}
	var leaks []source.Leak
	err = p.StoreGit().WithInput(strings.NewReader(string(objects))).Stream(ctx, func(out io.Reader) error {
		return eachText(bufio.NewReader(out), func(id plumbing.Hash, path, text string) error {
			if replaced[path] {
				return nil
			}
			where := fmt.Sprintf("%s (object %.8s, from the old history)", path, id)
			if path == "" {
				where = fmt.Sprintf("commit %.8s", id)
			}
			found, err := source.Leaks(where, page.CleanText(text), nil)
			leaks = append(leaks, found...)
			return err
		})
	}, "cat-file", "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)")
	return leaks, err
}

// eachText reads the output of `git cat-file --batch`, and skips the trees.
func eachText(out *bufio.Reader, visit func(id plumbing.Hash, path, text string) error) error {
	for {
		header, err := out.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		var id, kind string
		var size int
		if _, err := fmt.Sscan(header, &id, &kind, &size); err != nil {
			return fmt.Errorf("read the old history: %w", err)
		}
		content := make([]byte, size+1)
		if _, err := io.ReadFull(out, content); err != nil {
			return err
		}
		if fields := strings.SplitN(strings.TrimSuffix(header, "\n"), " ", 4); kind != "tree" {
			if err := visit(plumbing.NewHash(id), fields[3], string(content)); err != nil {
				return err
			}
		}
	}
}
