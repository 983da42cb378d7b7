package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source/store"
)

// state.json has one line for each page, sorted, so that a sync replaces only
// the lines of the pages that it touched. Page paths never need escaping.
const pageLinePrefix = `    "`

// renderState gives the new state.json, from the last one when there is one.
func (p *Source) renderState(ctx context.Context, view *store.View, last *stamp, previous []byte) ([]byte, error) {
	bases, patch := touchedBases(view, last)
	var lines []string
	if patch {
		lines = pageLines(string(previous), bases)
	} else {
		all, err := view.Bases()
		if err != nil {
			return nil, err
		}
		bases = make(map[page.Ref]plumbing.Hash, len(all))
		for _, base := range all {
			bases[base.Ref] = base.Blob
		}
	}
	maps.DeleteFunc(bases, func(_ page.Ref, blob plumbing.Hash) bool { return blob.IsZero() })
	if len(bases) > 0 {
		commits, err := p.History.Origins(ctx, view.Head(), bases)
		if err != nil {
			return nil, err
		}
		for ref, commit := range commits {
			lines = append(lines, pageLineStart(ref)+commit.String()+`"`)
		}
		slices.Sort(lines)
	}

	out := bytes.NewBuffer(make([]byte, 0, len(previous)+1024))
	fmt.Fprintf(out, "{\n  \"last_pull_sha\": %q,\n  \"page_shas\": {", store.HashText(view.LastPull()))
	separator := "\n"
	for _, line := range lines {
		out.WriteString(separator)
		out.WriteString(line)
		separator = ",\n"
	}
	out.WriteString("\n  }")
	writePathList(out, view, "conflicts", func(e store.Entry) bool { return e.Conflict })
	writePathList(out, view, "pending_removals", func(e store.Entry) bool { return e.Removed })
	out.WriteString("\n}\n")
	return out.Bytes(), nil
}

// touchedBases gives the pages whose line may have changed since the stamp.
func touchedBases(view *store.View, last *stamp) (bases map[page.Ref]plumbing.Hash, ok bool) {
	if last == nil || last.Epoch != view.Epoch() {
		return nil, false
	}
	earlier, err := view.Pages(last.Head)
	if err != nil {
		return nil, false
	}
	changes, _, err := view.HeadPages().Since(earlier)
	if err != nil {
		return nil, false
	}
	refs := slices.Concat(last.Exceptions, view.Refs())
	for _, change := range changes {
		refs = append(refs, change.Ref)
	}
	bases = make(map[page.Ref]plumbing.Hash, len(refs))
	for _, ref := range refs {
		entry, err := view.Entry(ref)
		if err != nil {
			return nil, false
		}
		bases[ref] = entry.Base
	}
	return bases, true
}

func pageLineStart(ref page.Ref) string { return pageLinePrefix + ref.Path() + `": "` }

// pageLines gives the page lines of a state.json, less those of the given pages.
func pageLines(state string, except map[page.Ref]plumbing.Hash) []string {
	skipped := make(map[string]bool, len(except))
	for ref := range except {
		skipped[pageLineStart(ref)] = true
	}
	const valueLength = 2*len(plumbing.ZeroHash) + len(`"`)
	lines := make([]string, 0, strings.Count(state, "\n")+len(except))
	for line := range strings.Lines(state) {
		line = strings.TrimRight(line, ",\n")
		if strings.HasPrefix(line, pageLinePrefix) && !skipped[line[:len(line)-valueLength]] {
			lines = append(lines, line)
		}
	}
	return lines
}

func writePathList(out *bytes.Buffer, view *store.View, key string, include func(store.Entry) bool) {
	var paths []string
	for _, ref := range view.Refs() {
		if include(view.Standing(ref)) {
			paths = append(paths, ref.Path())
		}
	}
	if len(paths) > 0 {
		fmt.Fprintf(out, ",\n  %q: [\"%s\"]", key, strings.Join(paths, `", "`))
	}
}
