package activity

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitctx/plumbing/source"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/background"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
)

// Enabled reports whether pulls from server leave receipts. Either settings
// file can turn them off, and one that cannot be read does.
func Enabled(p *source.Source, server remote.Info) bool {
	config, err := p.CurrentConfig()
	return !server.Embedded && !server.Split && err == nil && config.Activity && !p.ReadOnly && (p.Rules == nil || p.Rules.AllowsReceipts())
}

// queued is a receipt that waits for the server that it is about.
type queued struct {
	Source  string  `json:"source"`
	Receipt receipt `json:"receipt"`
}

func queueDir(p *source.Source) string { return p.LocalPath("receipts") }

// Record notes a pull that brought pages, and leaves the network to a
// background job. A receipt is not worth failing a pull for.
func Record(ctx context.Context, p *source.Source, server remote.Info, commit string, pages int) {
	if pages == 0 || !Enabled(p, server) {
		return
	}
	user, err := p.Git.User(ctx)
	if err != nil {
		return
	}
	r := receipt{
		Time: time.Now().UTC(), Name: shortLine(user.DisplayName()), Email: shortLine(user.Email),
		Client: git.Client(ctx), Ref: server.Ref, Commit: commit, Pages: pages,
	}
	path := filepath.Join(queueDir(p), fmt.Sprintf("%d-%d.json", r.Time.UnixNano(), os.Getpid()))
	if files.WriteJSON(path, queued{Source: server.Source(), Receipt: r}, 0o644) == nil {
		p.Jobs().Start(background.Receipts)
	}
}

// Publish adds the queued receipts to the user's ref. If the server will not
// have them, they wait for the next pull.
func Publish(ctx context.Context, p *source.Source) error {
	server, err := p.Server(ctx)
	if err != nil {
		return err
	}
	receipts, files := readQueue(p, server.Info)
	if len(receipts) == 0 {
		return nil
	}
	// The same person's other machine may have published since we last looked.
	for range 8 {
		if err = send(ctx, p, server, receipts); !remote.Failed(err, remote.Raced) {
			break
		}
		if _, err := server.Fetch(ctx, refspec); err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	for _, file := range files {
		_ = os.Remove(file)
	}
	return nil
}

// readQueue gives the receipts that are due, and drops all others.
func readQueue(p *source.Source, server remote.Info) (receipts []receipt, paths []string) {
	enabled := Enabled(p, server)
	entries, _ := os.ReadDir(queueDir(p))
	for _, entry := range slices.Backward(entries) {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		var q queued
		file := filepath.Join(queueDir(p), entry.Name())
		if enabled && len(receipts) < mostReceipts && files.ReadJSON(file, &q) && q.Source == server.Source() {
			receipts, paths = append(receipts, q.Receipt), append(paths, file)
		} else {
			_ = os.Remove(file)
		}
	}
	return receipts, paths
}

func send(ctx context.Context, p *source.Source, server *remote.Remote, receipts []receipt) error {
	user, err := p.Git.User(ctx)
	if err != nil {
		return err
	}
	objects := p.Store.Objects()
	defer objects.Close()
	ref := refOf(user)
	published, err := objects.Ref(ref)
	if err != nil {
		return err
	}
	commit, err := writeReceipts(objects, user, slices.Concat(receipts, readReceipts(objects, published)))
	if err == nil {
		err = server.Swap(ctx, ref, published, commit)
	}
	if err != nil {
		return err
	}
	return p.Store.SetRefs(ctx, store.RefUpdate{Name: ref, To: commit})
}
