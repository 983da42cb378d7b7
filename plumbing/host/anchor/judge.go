package anchor

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
)

const (
	filesAtOnce   = 64 // bounds the memory of a large batch
	commitsAtOnce = 8  // bounds the work that a caller's deadline can waste
)

// Judge gives each anchor's verdict against the working tree, in order. An
// anchor that was never pinned is fresh as long as its target exists. After an
// error, such as a deadline, those that were not reached are [Unknown].
func Judge(ctx context.Context, h *host.Host, anchors []page.Anchor) ([]Verdict, error) {
	return judge(ctx, h, anchors, false)
}

// Explain is [Judge], and also finds the commits that made an anchor stale.
func Explain(ctx context.Context, h *host.Host, anchors []page.Anchor) ([]Verdict, error) {
	return judge(ctx, h, anchors, true)
}

// trial is one anchor while it is being judged.
type trial struct {
	anchor  page.Anchor
	target  Target
	print   fingerprint
	pinned  bool
	commit  string // the pinned one, if this clone has it
	origin  origin
	verdict Verdict
	hasFile bool   // the file that it names exists
	roaming bool   // the code may be in any file, so any edit can change the verdict
	decide  func() // gives out the verdict; nil once that is done
}

func newTrial(a page.Anchor) *trial {
	tr := &trial{anchor: a, verdict: Verdict{Ref: a.Ref, State: Gone}}
	var err error
	if tr.target, err = ParseTarget(a.Ref); err != nil {
		tr.verdict.Cause = err.Error()
		return tr
	}
	tr.verdict.Path = tr.target.Path
	tr.print, tr.pinned = parseFingerprint(a.Fingerprint)
	return tr
}

const shortestHash = 7

func isObjectName(text string) bool {
	return len(text) >= shortestHash && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}

func judge(ctx context.Context, h *host.Host, anchors []page.Anchor, explain bool) ([]Verdict, error) {
	verdicts := make([]Verdict, len(anchors))
	err := decide(ctx, h, anchors, verdicts, explain)
	for i, a := range anchors {
		if verdicts[i].State == "" {
			target, _ := ParseTarget(a.Ref)
			verdicts[i] = Verdict{Ref: a.Ref, State: Unknown, Path: target.Path, Cause: "it could not be checked"}
		}
	}
	return verdicts, err
}

// decide fills in as many of the verdicts as it can.
func decide(ctx context.Context, h *host.Host, anchors []page.Anchor, verdicts []Verdict, explain bool) error {
	if len(anchors) == 0 {
		return nil
	}
	t, err := openTree(ctx, h)
	if err != nil {
		return err
	}
	defer t.close()
	origins, err := t.trace(ctx, cachePath(h, "lineage"), anchors)
	if err != nil {
		return err
	}
	cache := openCache(ctx, cachePath(h, "verdicts"), t)
	// What was decided before a deadline is kept, so that the next call gets further.
	defer cache.save(anchors)
	var trials []*trial
	for i, a := range anchors {
		origin := origins[a.Commit]
		if v, known := cache.get(a, origin.Standing, explain); known {
			verdicts[i] = origin.mark(v)
			continue
		}
		tr := newTrial(a)
		tr.origin, tr.decide = origin, func() {
			verdicts[i], tr.decide = tr.origin.mark(tr.verdict), nil
			cache.put(tr, explain)
		}
		trials = append(trials, tr)
	}
	return t.try(ctx, trials, explain)
}

func (t *tree) try(ctx context.Context, trials []*trial, explain bool) error {
	byPath := map[string][]*trial{}
	for _, tr := range trials {
		if tr.verdict.Path == "" {
			tr.decide()
		} else {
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
		if tr.decide != nil {
			if tr.origin.Standing != missing {
				tr.commit = tr.anchor.Commit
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
			tr.decide()
		}
	}
	return nil
}

// tryInPlace judges anchors by the files that they name.
func (t *tree) tryInPlace(ctx context.Context, paths []string, byPath map[string][]*trial) error {
	sources, failures := map[string]*codeFile{}, map[string]error{}
	var questions []header
	err := t.readAll(ctx, paths, func(path string, s *codeFile, failure error) error {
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
			case unreadable(failure):
				err = failure
			default:
				tr.verdict.Cause, tr.roaming = failure.Error(), tr.pinned
			}
			if unreadable(err) {
				tr.verdict.State, tr.verdict.Cause = Unknown, err.Error()
			} else if err != nil {
				return err
			}
			if !tr.pinned || !tr.verdict.State.Stale() {
				tr.decide()
			}
		}
	}
	return nil
}

func (t *tree) tryFile(ctx context.Context, tr *trial, s *codeFile) error {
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
