package history

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// catchUp makes head part of the mainline, and gives its seq.
func (x *Index) catchUp(ctx context.Context, tx *sql.Tx, head plumbing.Hash) (int64, error) {
	if seq, err := mainlineSeq(ctx, tx, head); err != nil || seq > 0 {
		return seq, err
	}
	var tip plumbing.Hash
	var top int64
	err := tx.QueryRowContext(ctx, `SELECT seq, hash FROM commits ORDER BY seq DESC LIMIT 1`).Scan(&top, (*hashColumn)(&tip))
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, err
	}
	commits, err := x.readLog(ctx, head, tip)
	if err != nil {
		return 0, err
	}
	line, fork := mainline(commits, head, tip)
	if fork != tip {
		// Head does not continue the index. What was rewritten away goes, since
		// it may have been purged for a reason.
		if tip, top, err = x.findFork(ctx, tx, head); err != nil {
			return 0, err
		}
		for _, table := range []string{"commits", "changes"} {
			if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE seq > ?`, top); err != nil {
				return 0, err
			}
		}
		if commits, err = x.readLog(ctx, head, tip); err != nil {
			return 0, err
		}
		line, _ = mainline(commits, head, tip)
	}
	if len(line) == 0 {
		return 0, fmt.Errorf("history: %s is not a commit of the store", head)
	}
	return store(ctx, tx, line, commits, top)
}

// mainline follows first parents from head until tip or the end of commits. It
// gives them oldest first, and the commit that they continue.
func mainline(commits map[plumbing.Hash]*logged, head, tip plumbing.Hash) (line []*logged, fork plumbing.Hash) {
	for fork = head; fork != tip && commits[fork] != nil; {
		c := commits[fork]
		line, fork = append(line, c), plumbing.ZeroHash
		if len(c.parents) > 0 {
			fork = c.parents[0]
		}
	}
	slices.Reverse(line)
	return line, fork
}

// findFork gives the newest commit that head's mainline shares with the index.
func (x *Index) findFork(ctx context.Context, tx *sql.Tx, head plumbing.Hash) (fork plumbing.Hash, seq int64, err error) {
	err = x.git().Stream(ctx, func(out io.Reader) (err error) {
		lines := bufio.NewScanner(out)
		for lines.Scan() {
			hash := plumbing.NewHash(lines.Text())
			if seq, err = mainlineSeq(ctx, tx, hash); err != nil || seq > 0 {
				fork = hash
				return err
			}
		}
		return lines.Err()
	}, "rev-list", "--first-parent", head.String(), "--")
	return fork, seq, err
}

// store numbers the commits from top on, each merge after what it brought in.
func store(ctx context.Context, tx *sql.Tx, line []*logged, commits map[plumbing.Hash]*logged, top int64) (int64, error) {
	// Under a wrong clock, git lists commits again that it was told to leave out.
	addCommit, err := tx.PrepareContext(ctx, `INSERT OR IGNORE INTO commits (mainline, `+commitColumns+`) VALUES (?,?,?,?,?,?,?,?,?)`)
	if err != nil {
		return 0, err
	}
	defer addCommit.Close()
	addChange, err := tx.PrepareContext(ctx, `INSERT OR IGNORE INTO changes (seq, `+changeColumns+`) VALUES (?,?,?,?,?,?)`)
	if err != nil {
		return 0, err
	}
	defer addChange.Close()
	// The driver starts a goroutine for each statement that can be cancelled.
	uncancelled := context.WithoutCancel(ctx)
	for _, main := range line {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		batch := takeAncestry(commits, main)
		if main.Merge {
			creditAuthors(batch[:len(batch)-1], main)
		}
		for _, c := range batch {
			top++
			result, err := addCommit.ExecContext(uncancelled, c == main, top, c.Hash[:], c.Merge, c.Author, c.Email, c.Time.Unix(), c.Subject, c.Client)
			if err != nil {
				return 0, err
			}
			if added, _ := result.RowsAffected(); added == 0 {
				continue
			}
			for _, change := range c.Changes {
				_, err := addChange.ExecContext(uncancelled, top, change.Ref.Path(), change.Blob[:], change.OldBlob[:], pathOf(change.RenamedFrom), pathOf(change.RenamedTo))
				if err != nil {
					return 0, err
				}
			}
		}
	}
	return top, nil
}
