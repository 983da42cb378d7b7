package teamsync

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/page"
	"gitctx/plumbing/source"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

const (
	clientTrailer    = "Ctx-Client: "
	renameTrailer    = "Ctx-Rename: "
	startsTrailer    = "Ctx-Starts: " // a random name for the history that a first commit begins
	recreatesTrailer = "Ctx-Recreates: "

	// Each commit stores its folder's whole tree, so a large batch is one commit.
	mostSeparateCommits = 25
)

// commit stores the batch on top of its head, and returns the last commit.
func (b *Batch) commit(ctx context.Context, p *source.Source) (plumbing.Hash, error) {
	var contents [][]byte
	for _, item := range b.Items {
		if item.data != nil {
			contents = append(contents, item.data)
		}
	}
	if err := p.Store.WriteBlobs(contents, p.Progress("Storing pages")); err != nil {
		return plumbing.ZeroHash, err
	}
	objects := p.Store.Objects()
	defer objects.Close()
	tree, err := objects.RootTree(b.head)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	parent, groups := b.head, b.groups()
	trailers := "\n\n" + clientTrailer + git.Client(ctx)
	if b.Restarts && !b.request.WithHistory {
		parent, groups = plumbing.ZeroHash, [][]Item{b.Items}
		trailers += "\n" + recreatesTrailer + b.head.String()
	}
	for _, group := range groups {
		var message strings.Builder
		message.WriteString(b.message() + trailers)
		edits := make([]store.FileEdit, len(group))
		for i, item := range group {
			edits[i].Path = item.Path()
			if item.data != nil {
				edits[i].Blob = pagefiles.BlobHash(item.data)
			} else if item.Renamed != (page.Ref{}) {
				message.WriteString("\n" + renameTrailer + item.Path() + " " + item.Renamed.Path())
			}
		}
		if tree, err = objects.EditTree(tree, edits...); err != nil {
			return plumbing.ZeroHash, err
		}
		if parent, err = writeCommit(ctx, p, objects, tree, parent, message.String()); err != nil {
			return plumbing.ZeroHash, err
		}
	}
	return parent, nil
}

// groups gives the items of each commit. A rename's halves share one.
func (b *Batch) groups() [][]Item {
	if len(b.Items) > mostSeparateCommits {
		return [][]Item{b.Items}
	}
	var groups [][]Item
	at := map[page.Ref]int{}
	for _, item := range b.Items {
		if i, paired := at[item.Renamed]; paired {
			groups[i] = append(groups[i], item)
			continue
		}
		at[item.Ref] = len(groups)
		groups = append(groups, []Item{item})
	}
	return groups
}

func (b *Batch) message() string {
	who := "ctx"
	if b.request.Own != nil {
		who = "agent"
	}
	return cmp.Or(strings.TrimSpace(page.CleanText(b.request.Message)), fmt.Sprintf("%s push (%d pages)", who, len(b.Items)))
}

func writeCommit(ctx context.Context, p *source.Source, objects *store.Objects, tree, parent plumbing.Hash, message string) (plumbing.Hash, error) {
	settings, err := p.Git.Settings(ctx)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	if parent.IsZero() {
		message += "\n" + startsTrailer + rand.Text()
	}
	// Signing, and dates given in git's many forms, are the git program's job.
	if sign := settings.Enabled("commit.gpgsign"); sign || os.Getenv("GIT_AUTHOR_DATE")+os.Getenv("GIT_COMMITTER_DATE") != "" {
		return commitWithGit(ctx, p, tree, parent, message, sign)
	}
	user, err := p.Git.User(ctx)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	return objects.WriteCommit(tree, parent, user, message)
}

func commitWithGit(ctx context.Context, p *source.Source, tree, parent plumbing.Hash, message string, sign bool) (plumbing.Hash, error) {
	runner, err := p.StoreGitAsUser(ctx)
	if err != nil {
		return plumbing.ZeroHash, err
	}
	args := []string{"commit-tree", tree.String()}
	if !parent.IsZero() {
		args = append(args, "-p", parent.String())
	}
	if sign {
		args = append(args, "-S")
	}
	// A key's passphrase is asked for as a server's password is, and bounded likewise.
	out, err := runner.WithInput(strings.NewReader(message+"\n")).Call(ctx, git.Network{Attendance: p.Caller.Attendance, Patience: 45 * time.Second}, args...)
	if err != nil {
		return plumbing.ZeroHash, fault.New(fault.Failed, "check user.name, user.email and user.signingKey with `git config`, and unlock the key", "commit: %w", err)
	}
	return plumbing.NewHash(strings.TrimSpace(string(out))), nil
}
