package teamsync

import (
	"context"
	"errors"
	"slices"
	"time"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/merge"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/parallel"
)

// freezer turns changed files into the clean forms that a push sends.
type freezer struct {
	p        *source.Source
	view     *store.View
	files    *pagefiles.Snapshot
	names    source.Spellings
	defaults *page.Page
	// late is the late saves, which only a dry run finds unmerged.
	late map[page.Ref]*source.LateSave
}

func newFreezer(ctx context.Context, p *source.Source, view *store.View, created []page.Ref) (*freezer, error) {
	defaults, err := p.Defaults(ctx)
	if err != nil {
		return nil, err
	}
	f := &freezer{p: p, view: view, defaults: defaults}
	if f.files, err = p.Files.Scan(); err == nil && len(created) > 0 {
		f.names, err = p.Spellings(view, created...)
	}
	return f, err
}

// mergeLateSaves makes the changes what a real push would find, and writes nothing.
func (f *freezer) mergeLateSaves(changes *localChanges) (err error) {
	f.late, err = f.p.LateSaves()
	for ref, late := range f.late {
		entry, _ := f.view.Entry(ref)
		if late.Conflict || entry.Base.IsZero() || f.view.Stranded() {
			continue
		}
		changes.edited = slices.DeleteFunc(changes.edited, func(c store.Change) bool { return c.Ref == ref })
		data := late.Merged.Bytes()
		merged := store.Local{Ref: ref, Data: data, Blob: pagefiles.BlobHash(data)}
		if same, _ := f.view.Matches(merged, entry.Base); !same {
			changes.edited = append(changes.edited, store.Change{Ref: ref, Old: entry.Base, New: merged.Blob})
		}
	}
	return err
}

// freezeAll names the files that cannot be sent, and goes on with the rest.
func (f *freezer) freezeAll(ctx context.Context, changes []store.Change) ([]Item, []Problem, error) {
	items := make([]Item, len(changes))
	causes := make([]error, len(changes))
	for i, change := range changes {
		baseData, err := source.Readable(f.view.Blob(change.Old))
		if err != nil {
			return nil, nil, err
		}
		items[i] = Item{Ref: change.Ref, Action: Delete, base: change.Old, baseData: baseData}
		if cause := f.view.Standing(change.Ref).Withheld; cause != "" {
			causes[i] = errors.New("the server's version could not be merged in: " + cause)
		}
	}
	err := parallel.Each(ctx, len(items), func(i int) error {
		if causes[i] == nil && !changes[i].New.IsZero() {
			causes[i] = f.freeze(&items[i])
		}
		return nil
	})
	var problems []Problem
	for i, cause := range causes {
		if cause != nil {
			problem := &Problem{Path: items[i].Path(), Cause: cause.Error()}
			errors.As(cause, &problem)
			problems = append(problems, *problem)
			items[i] = Item{}
		}
	}
	return slices.DeleteFunc(items, func(i Item) bool { return i.Action == "" }), problems, err
}

func (f *freezer) freeze(item *Item) error {
	data, blob, err := f.p.Files.Peek(item.Ref)
	if err != nil {
		return err
	}
	if blob.IsZero() {
		return pagefiles.ErrChanged
	}
	if late := f.late[item.Ref]; late != nil && !late.Conflict {
		data = late.Merged.Bytes()
	}
	clean, err := page.Parse(item.Ref, data)
	if err != nil {
		return err
	}
	if item.local = clean.IsLocal(); item.local {
		item.Action, item.data = Edit, data
		return nil
	}
	base := source.ParsedOrNil(item.Ref, item.baseData)
	if merge.HasMarkers(clean.Body) && (base == nil || !merge.HasMarkers(base.Body)) {
		return errors.New("it has conflict markers: remove them, or put them in a code fence")
	}
	item.Action, item.fileUpdated = Edit, clean.Updated
	if item.base.IsZero() {
		item.Action = New
		if err := f.names.Check(item.Ref); err != nil {
			return err
		}
	} else if f.editedByHand(clean, base) {
		clean.Updated = f.defaults.Updated
	}
	clean.Fill(base)
	clean.Fill(f.defaults)
	item.file, item.data = blob, clean.Bytes()
	if len(item.data) > page.MaxSize {
		return pagefiles.ErrTooLarge
	}
	return nil
}

// editedByHand reports whether the file is newer than its `updated` says.
func (f *freezer) editedByHand(edited, base *page.Page) bool {
	file, _ := f.files.Find(edited.Ref)
	return base != nil && !edited.Updated.After(base.Updated) || time.Unix(0, file.Stat.Modified).Sub(edited.Updated) > 2*time.Second
}
