package anchor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/workspace"
)

// filesAtOnce bounds the memory of a large batch.
const filesAtOnce = 64

// Judge gives each anchor's verdict against the working tree, in order. An
// anchor that was never pinned is fresh as long as its target exists.
func Judge(ctx context.Context, ws *workspace.Workspace, anchors []page.Anchor) ([]Verdict, error) {
	return judge(ctx, ws, anchors, false)
}

// Explain is [Judge], and also finds the commits that made an anchor stale.
func Explain(ctx context.Context, ws *workspace.Workspace, anchors []page.Anchor) ([]Verdict, error) {
	return judge(ctx, ws, anchors, true)
}

// trial is one anchor while it is being judged.
type trial struct {
	target  Target
	print   fingerprint
	pinned  bool
	commit  string // "" unless it has the shape of a commit
	verdict Verdict
	roaming bool // the code may be in any file, so any edit can change the verdict
}

func newTrial(a page.Anchor) *trial {
	tr := &trial{verdict: Verdict{Ref: a.Ref, State: Gone}}
	var err error
	if tr.target, err = ParseTarget(a.Ref); err != nil {
		tr.verdict.Cause = err.Error()
		return tr
	}
	tr.verdict.Path = tr.target.Path
	tr.print, tr.pinned = parseFingerprint(a.Fingerprint)
	if len(a.Commit) >= 7 && len(a.Commit) <= 64 && strings.Trim(a.Commit, "0123456789abcdef") == "" {
		tr.commit = a.Commit
	}
	return tr
}

func judge(ctx context.Context, ws *workspace.Workspace, anchors []page.Anchor, explain bool) ([]Verdict, error) {
	if len(anchors) == 0 {
		return nil, nil
	}
	t, err := openTree(ctx, ws)
	if err != nil {
		return nil, err
	}
	defer t.close()
	cache := openCache(ctx, ws, t)
	verdicts, trials := make([]Verdict, len(anchors)), map[page.Anchor]*trial{}
	for i, a := range anchors {
		var known bool
		if verdicts[i], known = cache.get(a, explain); !known {
			trials[a] = newTrial(a)
		}
	}
	if len(trials) == 0 {
		return verdicts, nil
	}
	if err := t.try(ctx, slices.Collect(maps.Values(trials)), explain); err != nil {
		return nil, err
	}
	for i, a := range anchors {
		if tr := trials[a]; tr != nil {
			verdicts[i] = tr.verdict
			cache.put(a, tr, explain)
		}
	}
	// A git that was stopped looks like missing history, which must not be remembered.
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	cache.save(anchors)
	return verdicts, nil
}

func (t *tree) try(ctx context.Context, trials []*trial, explain bool) error {
	byPath := map[string][]*trial{}
	for _, tr := range trials {
		if tr.verdict.Path != "" {
			byPath[tr.target.Path] = append(byPath[tr.target.Path], tr)
		}
	}
	for paths := range slices.Chunk(slices.Sorted(maps.Keys(byPath)), filesAtOnce) {
		if err := t.tryInPlace(ctx, paths, byPath); err != nil {
			return err
		}
	}
	lost := slices.DeleteFunc(slices.Clone(trials), func(tr *trial) bool {
		return !tr.roaming || !tr.pinned || !tr.verdict.State.Stale()
	})
	if err := t.searchElsewhere(ctx, lost); err != nil {
		return err
	}
	past := newPast(t)
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		for _, tr := range byPath[path] {
			if tr.pinned && tr.verdict.State.Stale() {
				past.consult(ctx, tr, explain)
			}
		}
	}
	return nil
}

// tryInPlace judges anchors by the files that they name.
func (t *tree) tryInPlace(ctx context.Context, paths []string, byPath map[string][]*trial) error {
	sources, failures := map[string]*source{}, map[string]error{}
	var questions []header
	for _, path := range paths {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		sources[path], failures[path] = t.read(path)
		for _, tr := range byPath[path] {
			if failures[path] == nil && tr.target.Kind == Symbol {
				questions = append(questions, sources[path].headersFor(tr.target.Symbol)...)
			}
		}
	}
	if err := t.headers.learn(ctx, questions); err != nil {
		return err
	}
	for _, path := range paths {
		for _, tr := range byPath[path] {
			var err error
			switch failure := failures[path]; {
			case failure == nil:
				err = t.tryFile(ctx, tr, sources[path])
			case errors.Is(failure, errIsFolder) && (tr.target.Kind == Folder || tr.target.Kind == File && !tr.pinned):
				err = t.tryFolder(ctx, tr)
			default:
				tr.verdict.Cause, tr.roaming = failure.Error(), tr.pinned
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tree) tryFile(ctx context.Context, tr *trial, s *source) error {
	at, err := t.locate(ctx, tr, s)
	tr.settle(s.path, at)
	// A symbol that is still there has changed, whatever copies exist elsewhere.
	tr.roaming = tr.pinned && !at.same && (!at.found || tr.target.Kind == Lines)
	if !at.found {
		tr.verdict.Cause = "the file no longer has it"
	}
	return err
}

func (t *tree) tryFolder(ctx context.Context, tr *trial) error {
	if !tr.pinned {
		tr.verdict.State = Fresh
		return nil
	}
	now, err := t.folder(ctx, tr.target.Path)
	tr.roaming = true
	tr.settle(tr.target.Path, place{found: now.size > 0, same: now.digest == tr.print.digest})
	return err
}

// place is what one version of a file has for an anchor.
type place struct {
	found bool // something is there
	same  bool // and it is the pinned content
	span  Span
}

func (t *tree) locate(ctx context.Context, tr *trial, s *source) (place, error) {
	switch tr.target.Kind {
	case Symbol:
		found, err := t.headers.definitions(ctx, s, tr.target.Symbol)
		if len(found) == 0 {
			return place{}, err
		}
		for _, d := range found {
			if !tr.pinned || tr.print.matches(s, d.span) {
				return place{true, true, d.span}, nil
			}
		}
		return place{true, false, found[0].span}, nil
	case Lines:
		if !tr.pinned {
			exists := tr.target.Lines.Start <= s.lineCount()
			return place{exists, exists, Span{tr.target.Lines.Start, min(tr.target.Lines.End, s.lineCount())}}, nil
		}
		if span, ok := tr.print.findIn(s); ok {
			return place{true, true, span}, nil
		}
		span, ok := tr.print.estimateIn(s)
		return place{ok, false, span}, nil
	default:
		return place{found: tr.target.Kind == File, same: !tr.pinned || tr.print.matches(s, s.whole())}, nil
	}
}

func (tr *trial) settle(path string, at place) {
	v := Verdict{Ref: tr.verdict.Ref, Path: path, Span: at.span}
	switch {
	case !at.found:
		v.State, v.Span = Gone, Span{}
	case !at.same:
		v.State = Changed
	case tr.pinned && (path != tr.target.Path || at.span != tr.print.span):
		v.State = Moved
	default:
		v.State = Fresh
		if tr.target.Kind == Lines && tr.pinned {
			v.Span = tr.target.Lines // with any blank lines at its ends
		}
	}
	tr.verdict = v
}
