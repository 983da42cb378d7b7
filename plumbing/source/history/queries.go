package history

import (
	"context"
	"database/sql"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/cache"
)

// scanFrom is the number of pages from which one pass over all changes is
// cheaper than a look-up for each.
const scanFrom = 300

// Origins gives the commit that last set each page to the wanted blob. A page
// that never had that blob is left out.
func (x *Index) Origins(ctx context.Context, head plumbing.Hash, want map[page.Ref]plumbing.Hash) (map[page.Ref]plumbing.Hash, error) {
	origins := make(map[page.Ref]plumbing.Hash, len(want))
	if len(want) == 0 {
		return origins, nil
	}
	err := x.query(ctx, head, func(tx *sql.Tx, top int64) error {
		clear(origins)
		var ref page.Ref
		var blob, commit plumbing.Hash
		collect := func(condition string, args ...any) error {
			return cache.Each(ctx, tx,
				`SELECT path, blob, hash FROM changes CROSS JOIN commits USING (seq) WHERE `+condition+` ORDER BY path, changes.seq`,
				args, []any{(*refColumn)(&ref), (*hashColumn)(&blob), (*hashColumn)(&commit)},
				func() error {
					if wanted, ok := want[ref]; ok && wanted == blob {
						origins[ref] = commit
					}
					return nil
				})
		}
		if len(want) >= scanFrom {
			return collect(`+changes.seq <= ?`, top)
		}
		for ref, blob := range want {
			if err := collect(`path = ? AND changes.seq <= ? AND blob = ?`, ref.Path(), top, blob[:]); err != nil {
				return err
			}
		}
		return nil
	})
	return origins, err
}

// Last gives the commit that last changed or deleted a page.
func (x *Index) Last(ctx context.Context, head plumbing.Hash, ref page.Ref) (Commit, bool, error) {
	versions, err := x.Of(ctx, head, ref, 1)
	if err != nil || len(versions) == 0 {
		return Commit{}, false, err
	}
	return versions[0].Commit, true, nil
}

// Now follows a page's renames to its latest version, which has no blob if it was deleted.
func (x *Index) Now(ctx context.Context, head plumbing.Hash, ref page.Ref) (latest Version, err error) {
	for name, visited := ref, map[page.Ref]bool{{}: true}; !visited[name]; name = latest.RenamedTo {
		visited[name] = true
		versions, err := x.Of(ctx, head, name, 1)
		if err != nil || len(versions) == 0 {
			return Version{}, err
		}
		latest = versions[0]
	}
	return latest, nil
}

// Of lists the versions of a page, newest first, under its earlier names too.
// A limit of 0 means all.
func (x *Index) Of(ctx context.Context, head plumbing.Hash, ref page.Ref, limit int) ([]Version, error) {
	var versions []Version
	err := x.query(ctx, head, func(tx *sql.Tx, top int64) error {
		versions = nil
		for name := ref; name.Slug != "" && (limit <= 0 || len(versions) < limit); {
			named, err := versionsNamed(ctx, tx, name, top, limit-len(versions))
			if err != nil || len(named) == 0 {
				return err
			}
			versions = append(versions, named...)
			oldest := named[len(named)-1]
			name, top = oldest.RenamedFrom, oldest.Seq-1
		}
		return nil
	})
	return versions, err
}

// versionsNamed goes back from top as far as the rename that gave a page this name.
func versionsNamed(ctx context.Context, tx *sql.Tx, name page.Ref, top int64, limit int) ([]Version, error) {
	rows, err := tx.QueryContext(ctx, `SELECT `+commitColumns+`, `+changeColumns+`
		FROM changes CROSS JOIN commits USING (seq) WHERE path = ? AND seq <= ? ORDER BY seq DESC LIMIT ?`,
		name.Path(), top, sqlLimit(limit))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var versions []Version
	var v Version
	columns := slices.Concat(v.Commit.columns(), v.Change.columns())
	for v.RenamedFrom.Slug == "" && rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return nil, err
		}
		versions = append(versions, v)
	}
	return versions, rows.Err()
}

// Entries lists commits with their pages, newest first; a limit of 0 means all.
// Given a type, it lists only pages of that type, and the commits that changed one.
func (x *Index) Entries(ctx context.Context, head plumbing.Hash, only page.Type, limit int) ([]Entry, error) {
	var entries []Entry
	err := x.query(ctx, head, func(tx *sql.Tx, top int64) error {
		pattern := only.Dir() + "*"
		commits, err := commitsWhere(ctx, tx, `seq <= ?1 AND (?2 = '*' OR EXISTS
			(SELECT 1 FROM changes INDEXED BY changes_by_commit WHERE seq = commits.seq AND path GLOB ?2))
			ORDER BY seq DESC LIMIT ?3`, top, pattern, sqlLimit(limit))
		if entries = make([]Entry, len(commits)); err != nil || len(commits) == 0 {
			return err
		}
		bySeq := make(map[int64]*Entry, len(commits))
		for i, c := range commits {
			entries[i].Commit, bySeq[c.Seq] = c, &entries[i]
		}
		var seq int64
		var change Change
		return cache.Each(ctx, tx, `SELECT `+changeColumns+`, seq FROM changes INDEXED BY changes_by_commit
			WHERE seq BETWEEN ? AND ? AND path GLOB ? ORDER BY seq, path`,
			[]any{commits[len(commits)-1].Seq, top, pattern}, append(change.columns(), &seq),
			func() error {
				if bySeq[seq] == nil {
					return cache.ErrDamaged
				}
				bySeq[seq].Changes = append(bySeq[seq].Changes, change)
				return nil
			})
	})
	return entries, err
}

// Find gives a commit of head's history.
func (x *Index) Find(ctx context.Context, head, hash plumbing.Hash) (Commit, bool, error) {
	var commits []Commit
	err := x.query(ctx, head, func(tx *sql.Tx, top int64) (err error) {
		commits, err = commitsWhere(ctx, tx, `hash = ? AND seq <= ?`, hash[:], top)
		return err
	})
	if err != nil || len(commits) == 0 {
		return Commit{}, false, err
	}
	return commits[0], true, nil
}

func commitsWhere(ctx context.Context, tx *sql.Tx, condition string, args ...any) ([]Commit, error) {
	var commits []Commit
	var c Commit
	err := cache.Each(ctx, tx, `SELECT `+commitColumns+` FROM commits WHERE `+condition, args, c.columns(), func() error {
		commits = append(commits, c)
		return nil
	})
	return commits, err
}

func sqlLimit(limit int) int {
	if limit <= 0 {
		return -1
	}
	return limit
}
