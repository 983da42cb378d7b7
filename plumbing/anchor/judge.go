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

const (
	filesAtOnce   = 64 // bounds the memory of a large batch
	commitsAtOnce = 8  // bounds the work that a caller's deadline can waste
)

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
	target   Target
	print    fingerprint
	pinned   bool
	commit   string // "" unless it has the shape of a commit
	standing standing
	verdict  Verdict
	hasFile  bool // the file that it names exists
	roaming  bool // the code may be in any file, so any edit can change the verdict
	decided  bool
}

func newTrial(a page.Anchor) *trial {
	tr := &trial{verdict: Verdict{Ref: a.Ref, State: Gone}}
	var err error
	if tr.target, err = ParseTarget(a.Ref); err != nil {
		tr.verdict.Cause, tr.decided = err.Error(), true
		return tr
	}
	tr.verdict.Path = tr.target.Path
	tr.print, tr.pinned = parseFingerprint(a.Fingerprint)
	if isObjectName(a.Commit) {
		tr.commit = a.Commit
	}
	return tr
}

const shortestHash = 7

func isObjectName(text string) bool {
	return len(text) >= shortestHash && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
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
	origins, err := t.trace(ctx, cachePath(ws, "lineage"), anchors)
	if err != nil {
		return nil, err
	}
	cache := openCache(ctx, cachePath(ws, "verdicts"), t, origins)
	verdicts, trials := make([]Verdict, len(anchors)), map[page.Anchor]*trial{}
	for i, a := range anchors {
		var known bool
		if verdicts[i], known = cache.get(a, explain); !known {
			trials[a] = newTrial(a)
			trials[a].standing = origins[a.Commit].Standing
		}
		origins[a.Commit].mark(&verdicts[i])
	}
	if len(trials) == 0 {
		return verdicts, nil
	}
	// What was decided before a deadline is kept, so that the next call gets further.
	err = t.try(ctx, slices.Collect(maps.Values(trials)), explain)
	for i, a := range anchors {
		if tr := trials[a]; tr != nil && tr.decided {
			verdicts[i] = tr.verdict
			origins[a.Commit].mark(&verdicts[i])
			cache.put(a, tr, explain)
		}
	}
	if cache.save(anchors); err != nil {
		return nil, err
	}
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
	byCommit := map[string][]*trial{}
	for _, tr := range trials {
		if !tr.decided {
			if tr.standing == missing {
				tr.commit = ""
			}
			byCommit[tr.commit] = append(byCommit[tr.commit], tr)
		}
	}
	past := newPast(t)
	for commits := range slices.Chunk(slices.Sorted(maps.Keys(byCommit)), commitsAtOnce) {
		var doubtful []*trial
		for _, commit := range commits {
			doubtful = append(doubtful, byCommit[commit]...)
		}
		if err := t.searchElsewhere(ctx, slices.DeleteFunc(slices.Clone(doubtful), func(tr *trial) bool { return !tr.roaming })); err != nil {
			return err
		}
		for _, tr := range doubtful {
			if tr.verdict.State.Stale() {
				past.consult(ctx, tr, explain)
			}
			// A git that was stopped looks like missing history, which must not be remembered.
			if ctx.Err() != nil {
				return ctx.Err()
			}
			tr.decided = true
		}
	}
	return nil
}

// tryInPlace judges anchors by the files that they name.
func (t *tree) tryInPlace(ctx context.Context, paths []string, byPath map[string][]*trial) error {
	sources, failures := map[string]*source{}, map[string]error{}
	var questions []header
	err := t.readAll(ctx, paths, func(path string, s *source, failure error) error {
		sources[path], failures[path] = s, failure
		for _, tr := range byPath[path] {
			if failure == nil && tr.target.Kind == Symbol {
				questions = append(questions, s.headersFor(tr.target.Symbol)...)
			}
		}
		return nil
	})
	if err != nil {
		return err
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
			case errors.Is(failure, errUnfetched):
				err = failure
			default:
				tr.verdict.Cause, tr.roaming = failure.Error(), tr.pinned
			}
			if errors.Is(err, errUnfetched) {
				tr.verdict.State, tr.verdict.Cause = Unknown, err.Error()
			} else if err != nil {
				return err
			}
			tr.decided = !tr.pinned || !tr.verdict.State.Stale()
		}
	}
	return nil
}

func (t *tree) tryFile(ctx context.Context, tr *trial, s *source) error {
	at, err := t.locate(ctx, tr, s)
	tr.settle(s.path, at)
	tr.hasFile = true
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
