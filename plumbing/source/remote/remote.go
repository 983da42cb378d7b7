// Package remote is the server: one ref of one git remote. It fetches and
// compare-and-swaps that ref with the git program, and explains failures.
package remote

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/text/invisible"
)

// Info describes the server to people. It holds no credentials.
type Info struct {
	// URL is where a push goes. FetchURL is set when a fetch goes to another address.
	URL      string `json:"url"`
	FetchURL string `json:"fetch_url,omitempty"`
	Ref      string `json:"ref"`
	Repo     string `json:"repo"`
	// Embedded is the remote inside the host's git directory, which nobody else can see.
	Embedded bool `json:"embedded"`
	// Address names the repository in what we store, whatever the transport.
	Address string `json:"-"`
	// Redirected means that git's settings send a push elsewhere than to the remote's own address.
	Redirected bool `json:"-"`
	// Split means that URL is another repository than FetchURL, which nobody has chosen for pages.
	Split bool `json:"-"`
}

func (i Info) readFrom() string { return cmp.Or(i.FetchURL, i.URL) }

// CheckPush refuses a server that is read in one repository and written in another.
func (i Info) CheckPush() error {
	if !i.Split {
		return nil
	}
	return fault.New(fault.Failed,
		"a person can keep the pages at the second address with `git ctx remote set NAME`, or at the first with `git ctx remote set URL` if no pushInsteadOf rewrites it",
		"pages are read from %s, but pushurl or pushInsteadOf would send them to %s", i.FetchURL, i.URL)
}

// Source identifies the server in the ledger.
func (i Info) Source() string {
	if i.Embedded {
		return "embedded " + i.Ref
	}
	return i.Address + " " + i.Ref
}

// Remote is a server that can be called.
type Remote struct {
	Info
	store    *store.Store
	gitDir   string
	git      git.Runner
	settings git.Settings // that define the remote
	network  git.Network
}

// name is the remote that each call defines, in its environment.
const name = "git-ctx-server"

// Open resolves config against the host's remotes. It makes no connection.
func Open(ctx context.Context, at *layout.Layout, s *store.Store, config layout.Config, attendance git.Attendance) (*Remote, error) {
	host, err := at.Git.Settings(ctx)
	if err != nil {
		return nil, err
	}
	route, err := resolve(at, host, config)
	if err != nil {
		return nil, err
	}
	r := &Remote{

		URL: WithoutCredentials(route.push), Ref: config.Ref, Repo: repoName(route.push), Embedded: config.Remote == "",
		Address: WithoutCredentials(route.named), Redirected: route.redirected, Split: route.splits(),
		store:   s,
		gitDir:  at.GitDir,
		network: git.Network{Attendance: attendance, Patience: patience(config, attendance)},
	}
	if fetch := WithoutCredentials(route.fetch); fetch != r.URL {
		r.FetchURL = fetch
	}
	if r.Embedded {
		r.Repo = filepath.Base(filepath.Dir(at.Dir))
	}
	settings := append(route.settings(), git.Settings{
		// With this, a push updates our record of the server's tip too.
		{Key: "remote." + name + ".fetch", Value: "+" + r.Ref + ":" + store.ServerRef},
		{Key: headerKey(host, route.fetch), Value: "X-Contexo-Client: " + git.Client(ctx)},
		{Key: "push.negotiate", Value: "false"},
		{Key: "advice.fetchshowforcedupdates", Value: "false"},
	}...)
	if _, err := os.Stat(filepath.Join(route.push, ".git")); err == nil && IsPath(route.push) && strings.HasPrefix(r.Ref, "refs/heads/") {
		// A copy of a Contexo server's repository has its branch checked out. Git
		// still refuses if the files there have been edited.
		settings = append(settings, git.Setting{Key: "remote." + name + ".receivepack", Value: "git -c receive.denyCurrentBranch=updateInstead receive-pack"})
	}
	r.settings = settings
	r.git, err = at.StoreGitAsUser(ctx, settings...)
	return r, err
}

// headerKey picks a key that git will not pass over: once a header is set for
// a URL, it ignores those set for all.
func headerKey(host git.Settings, url string) string {
	key := "http.extraheader"
	for _, s := range host {
		if prefix, ok := strings.CutSuffix(s.Key, ".extraheader"); ok && len(s.Key) > len(key) && strings.HasPrefix("http."+url, prefix) {
			key = s.Key
		}
	}
	return key
}

func patience(config layout.Config, attendance git.Attendance) time.Duration {
	seconds := 20
	if attendance == git.Interactive {
		seconds = 60 // someone may be typing a password
	}
	fromEnvironment, _ := strconv.Atoi(os.Getenv("CONTEXO_TIMEOUT"))
	return time.Duration(cmp.Or(max(fromEnvironment, 0), max(config.Timeout, 0), seconds)) * time.Second
}

// Fetch brings what is new, and returns the server's tip: zero if it has no such
// ref. Each of mirrors is a refspec with a *, fetched over the same connection;
// local refs that it no longer matches on the server are dropped.
func (r *Remote) Fetch(ctx context.Context, mirrors ...string) (plumbing.Hash, error) {
	prune := "--no-prune"
	if len(mirrors) > 0 {
		prune = "--prune"
	}
	args := append([]string{
		"fetch", "--progress", prune, "--no-tags", "--no-auto-gc", "--no-write-fetch-head", "--no-recurse-submodules",
		"--no-show-forced-updates", "--refmap=", name, "+" + r.Ref + ":" + store.ServerRef,
	}, mirrors...)
	_, err := r.call(ctx, "fetch from "+r.readFrom(), args...)
	// Another of our processes may be fetching too, or was killed doing so.
	for attempt := 0; attempt < 8 && busyRef(err) != ""; attempt++ {
		store.ClearStaleLocks(r.gitDir, busyRef(err), "packed-refs")
		_, err = r.call(ctx, "fetch from "+r.readFrom(), args...)
	}
	objects := r.store.Objects()
	defer objects.Close()
	tip, readErr := objects.Ref(store.ServerRef)
	switch {
	case !mentions(err, "couldn't find remote ref"):
		return tip, cmp.Or(err, readErr)
	case tip.IsZero():
		return tip, nil
	}
	return plumbing.ZeroHash, r.store.SetRefs(ctx, store.RefUpdate{Name: store.ServerRef})
}

// busyRef names the local ref that a fetch could not update, if that is why it failed.
func busyRef(err error) string {
	if mentions(err, "cannot lock ref 'refs/ctx/") {
		_, rest, _ := strings.Cut(err.Error(), "cannot lock ref '")
		// A server's words are in the error too.
		if ref, _, _ := strings.Cut(rest, "'"); !strings.Contains(ref, "..") {
			return ref
		}
	}
	if mentions(err, store.ServerRef, "fetching ref refs/ctx/") {
		return store.ServerRef
	}
	return ""
}

// Tip asks the server where its ref points: zero if it has none. It fetches nothing.
func (r *Remote) Tip(ctx context.Context) (plumbing.Hash, error) {
	out, err := r.call(ctx, "reach "+r.readFrom(), "ls-remote", name, r.Ref)
	for line := range strings.Lines(string(out)) {
		if hash, ref, _ := strings.Cut(strings.TrimSpace(line), "\t"); ref == r.Ref {
			return plumbing.NewHash(hash), err
		}
	}
	return plumbing.ZeroHash, err
}

// Swap sets a ref on the server to commit, if it still has the expected value
// (zero for none). A zero commit deletes the ref.
func (r *Remote) Swap(ctx context.Context, ref string, expected, commit plumbing.Hash) error {
	if err := r.CheckPush(); err != nil {
		return err
	}
	if r.Embedded {
		store.ClearStaleLocks(r.URL, ref)
	}
	_, err := r.call(ctx, "push to "+r.URL, "push", "--progress", "--no-verify", "--no-follow-tags", "--no-signed", "--no-recurse-submodules",
		"--force-with-lease="+ref+":"+store.HashText(expected), name, store.HashText(commit)+":"+ref)
	return err
}

// CreateBranch makes a new branch, and returns the address at which the host
// offers to review it, if it names one.
func (r *Remote) CreateBranch(ctx context.Context, ref string, commit plumbing.Hash) (link string, err error) {
	listening := *r
	listening.network.Heard = func(messages string) {
		for line := range strings.Lines(invisible.Remove(WithoutCredentials(messages))) {
			words := strings.Fields(line)
			if link == "" && len(words) == 2 && words[0] == "remote:" && strings.HasPrefix(words[1], "http") && len(words[1]) < 500 {
				link = words[1]
			}
		}
	}
	err = listening.Swap(ctx, ref, plumbing.ZeroHash, commit)
	return link, err
}

func (r *Remote) call(ctx context.Context, action string, args ...string) ([]byte, error) {
	out, err := r.git.Call(ctx, r.network, args...)
	if err != nil {
		return out, r.explain("cannot "+action, err)
	}
	return out, nil
}
