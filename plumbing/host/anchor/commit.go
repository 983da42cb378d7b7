package anchor

import (
	"context"
	"slices"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
)

// BrokenByHead picks the anchors that the commit at HEAD made stale. It runs
// after every commit, so it starts as few processes as it can.
func BrokenByHead(ctx context.Context, h *host.Host, anchors []page.Anchor) ([]page.Anchor, error) {
	t, err := openTree(ctx, h)
	if err != nil {
		return nil, err
	}
	defer t.close()
	var broken, perhapsMoved []page.Anchor
	for batch := range slices.Chunk(anchors, filesAtOnce) {
		lost, err := t.lostAtHead(ctx, batch)
		if err != nil {
			return nil, err
		}
		for a, replaced := range lost {
			if replaced {
				broken = append(broken, a)
			} else {
				perhapsMoved = append(perhapsMoved, a)
			}
		}
	}
	verdicts, err := Judge(ctx, h, perhapsMoved)
	for i, v := range verdicts {
		if v.State.Stale() {
			broken = append(broken, perhapsMoved[i])
		}
	}
	return broken, err
}

// lostAtHead finds the anchors whose file had their code in HEAD's parent and
// lacks it in HEAD. True means that other code certainly took its place.
func (t *tree) lostAtHead(ctx context.Context, anchors []page.Anchor) (map[page.Anchor]bool, error) {
	const parent, head = "HEAD^", "HEAD"
	lost, trials := map[page.Anchor]bool{}, map[page.Anchor]*trial{}
	var paths, names []string
	for _, a := range anchors {
		switch tr := newTrial(a); {
		case !tr.pinned:
		case tr.target.Kind == Folder:
			versions, err := newPast(t).folderVersions(ctx, tr, []string{parent, head})
			if err == nil && versions[parent].same && !versions[head].same {
				lost[a] = false
			}
		default:
			if trials[a] = tr; !slices.Contains(paths, tr.target.Path) {
				paths, names = append(paths, tr.target.Path), append(names, parent+":"+tr.target.Path, head+":"+tr.target.Path)
			}
		}
	}
	sources := map[string]*codeFile{}
	err := t.eachBlob(ctx, names, func(i int, text []byte) error {
		sources[names[i]] = newCodeFile(paths[i/2], text)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var questions []header
	for a, tr := range trials {
		before, after := sources[parent+":"+tr.target.Path], sources[head+":"+tr.target.Path]
		switch {
		case before == nil, tr.print.size > 0 && len(tr.print.copiesIn(before)) == 0:
			delete(trials, a)
		case after == nil:
			lost[a] = false
			delete(trials, a)
		case tr.target.Kind == Symbol && !languageOf(after.path).hashComments && len(tr.print.copiesIn(after)) >= tr.print.copies:
			delete(trials, a) // where a bracket ends it, the same text is the same symbol
		case tr.target.Kind == Symbol:
			questions = slices.Concat(questions, before.headersFor(tr.target.Symbol), after.headersFor(tr.target.Symbol))
		}
	}
	if err := t.headers.learn(ctx, questions); err != nil {
		return nil, err
	}
	for a, tr := range trials {
		// Git has answered every question that these could fail on.
		was, _ := t.locate(ctx, tr, sources[parent+":"+tr.target.Path])
		is, _ := t.locate(ctx, tr, sources[head+":"+tr.target.Path])
		if was.same && !is.same {
			lost[a] = is.found && tr.target.Kind != Lines
		}
	}
	return lost, nil
}
