package catalog

import (
	"errors"
	"io/fs"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
)

// loaded is a page file as it was read, which may be later than it was scanned.
type loaded struct {
	blob    plumbing.Hash // zero if the file is gone
	page    *page.Page    // nil if it is gone or unreadable
	problem *page.ParseError
}

func (c *Catalog) load(ref page.Ref) (loaded, error) {
	data, err := c.files.Read(ref)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, pagefiles.ErrTooLarge) {
		return loaded{}, nil
	}
	if err != nil {
		return loaded{}, err
	}
	file := loaded{blob: pagefiles.BlobHash(data)}
	if file.page, err = page.Parse(ref, data); err != nil {
		var ok bool
		if file.problem, ok = errors.AsType[*page.ParseError](err); !ok {
			return loaded{}, err
		}
	}
	return file, nil
}
