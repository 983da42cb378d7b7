package timeline

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/history"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// At reads a page as it stood at a revision, under the name that it had then: a
// commit of the pulled history (a4b2c1d3, HEAD~2) or the end of a day (2026-07-28).
func At(ctx context.Context, p *source.Source, request library.Request, revision string) (*library.Reading, error) {
	return withPast(ctx, p, Subject{Name: request.Name, Type: request.Type, Comments: true}, func(s *past) (*library.Reading, error) {
		versions, err := s.upTo(ctx, revision)
		if err != nil {
			return nil, err
		}
		if len(versions) == 0 || versions[0].Blob.IsZero() {
			return nil, s.absent(revision)
		}
		v := versions[0]
		then, err := s.read(v.Ref, v.Blob)
		if err != nil {
			return nil, err
		}
		r, err := request.Of(v.Ref, then.Bytes())
		if err == nil {
			r.Commit, r.Committer = &v.Commit, v.Author
		}
		return r, err
	})
}

func (s *past) absent(revision string) error {
	return fault.New(fault.Failed, s.listVersions(), "%s did not exist at %s", s.ref.Path(), revision)
}

func (s *past) listVersions() string {
	return "list its versions with `git ctx history " + string(s.ref.Slug) + "`"
}

// upTo gives the versions that there were at a revision.
func (s *past) upTo(ctx context.Context, revision string) ([]history.Version, error) {
	var existed func(history.Version) bool
	if day, err := time.ParseInLocation(time.DateOnly, revision, time.Local); err == nil {
		existed = func(v history.Version) bool { return v.Time.Before(day.AddDate(0, 0, 1)) }
	} else {
		commit, err := s.commit(ctx, revision)
		if err != nil {
			return nil, err
		}
		existed = func(v history.Version) bool { return v.Seq <= commit.Seq }
	}
	if i := slices.IndexFunc(s.versions, existed); i >= 0 {
		return s.versions[i:], nil
	}
	return nil, nil
}

func (s *past) commit(ctx context.Context, revision string) (history.Commit, error) {
	unknown := fault.New(fault.Failed, s.listVersions()+", or run `git ctx pull`",
		"%.80q is neither a commit of the pulled history nor a date such as 2026-07-28", revision)
	if back, ok := strings.CutPrefix(revision, "HEAD"); ok {
		revision = s.view.Head().String() + back
	}
	// Git's wider syntax could name or search the store's private refs.
	if strings.Trim(revision, "0123456789abcdefABCDEF~^") != "" || strings.HasPrefix(revision, "^") {
		return history.Commit{}, unknown
	}
	hash, err := s.from.StoreGit().Line(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}")
	if git.ExitCode(err) > 0 {
		return history.Commit{}, unknown
	} else if err != nil {
		return history.Commit{}, err
	}
	commit, ok, err := s.from.History.Find(ctx, s.view.Head(), plumbing.NewHash(hash))
	if err == nil && !ok {
		err = unknown
	}
	return commit, err
}
