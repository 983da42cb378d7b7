// Package setup gives a repository its store and its remote. [Choose] works out
// where pages would go, and changes nothing; the caller asks whatever that
// leaves open, then calls [Init].
package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/remote"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/git"
)

// Options are the user's flags.
type Options struct {
	// Remote is a remote's name, a URL, or a path from the current folder.
	Remote string
	Ref    string
	Local  bool
	// CI only pulls: it turns receipts off, and writes no .contexo.toml.
	CI bool
}

// Basis says where a choice of remote came from.
type Basis int

// The bases, in the order that they are tried.
const (
	// Given is --remote or --local, or an answer.
	Given Basis = iota
	// Kept is the remote of an earlier init.
	Kept
	// FromTeamFile is the committed .contexo.toml.
	FromTeamFile
	// FromOrigin is an origin that has the ref already.
	FromOrigin
	// Undecided is the embedded remote, for want of a choice. On a terminal,
	// ask, and call Choose again with the answer.
	Undecided
)

// Choice is where pages would go.
type Choice struct {
	Basis  Basis
	Server remote.Info
	// NeedsYes is set for a committed address that is none of the host's
	// remotes. It has not been contacted.
	NeedsYes bool
	// OriginURL is what to offer when Undecided; empty without an origin.
	OriginURL string
	// PassedOver is the other repository that the chosen remote fetches the code from, if any.
	PassedOver string
	// HostIsSHA256 means that the code's own remotes cannot hold the pages.
	HostIsSHA256 bool

	config layout.Config
	// share is set when teammates are to be spared the flag.
	share bool
}

// Choose takes a library from [library.Locate].
func Choose(ctx context.Context, l *library.Library, options Options) (*Choice, error) {
	if options.Local && options.Remote != "" {
		return nil, fault.New(fault.Usage, "give only one of them", "--local and --remote exclude each other")
	}
	settings, err := l.Host.Git.Settings(ctx)
	if err != nil {
		return nil, err
	}
	c := &Choice{config: layout.Config{Activity: true, Ref: layout.DefaultRef}}
	// Starting afresh after a typing mistake would change where pages go.
	if _, err := l.Home.CurrentConfig(); err != nil && !errors.Is(err, fs.ErrNotExist) && l.Home.HasStore() {
		return nil, err
	}
	earlier, initialized := Configured(ctx, l)
	if initialized {
		c.config = earlier
	}
	switch {
	case options.Local || options.Remote != "":
		c.config.Remote, err = fromFlag(settings, options.Remote)
		// Naming the team's remote means the team's ref too.
		if team, _ := teamOf(l); sameRemote(settings, team.Remote, c.config.Remote) && !sameRemote(settings, earlier.Remote, c.config.Remote) {
			c.config.Ref = cmp.Or(team.Ref, c.config.Ref)
		}
	case initialized:
		c.Basis = Kept
	default:
		err = c.fromTeamFile(l, settings)
	}
	if err != nil {
		return nil, err
	}
	c.config.Ref = cmp.Or(options.Ref, c.config.Ref)
	if err := checkRef(ctx, l, c.config); err != nil {
		return nil, err
	}
	if c.Basis == Undecided && hasRemote(settings, "origin") {
		if err := c.tryOrigin(ctx, l); err != nil {
			return nil, err
		}
	}
	if c.Basis != Kept {
		c.config.Address = ""
	}
	server, err := remote.Open(ctx, l.Home.Layout, nil, c.config, l.Home.Caller.Attendance)
	if err == nil && server.Split && c.Basis == Given {
		// Naming a remote chooses the repository that it pushes to.
		c.PassedOver, c.config.Address = server.FetchURL, server.URL
		server, err = remote.Open(ctx, l.Home.Layout, nil, c.config, l.Home.Caller.Attendance)
	}
	if err != nil {
		return nil, err
	}
	c.HostIsSHA256 = settings.Get("extensions.objectformat") == "sha256"
	c.Server = server.Info
	if c.Server.Embedded {
		c.config.Address = ""
	} else if c.Basis != Kept {
		c.config.Address = c.Server.Address
	}
	c.share = (c.Basis == Given || c.Basis == Kept && options.Ref != "") && !c.Server.Embedded && !options.CI
	c.config.Activity = c.config.Activity && !options.CI
	return c, nil
}

func hasRemote(settings git.Settings, name string) bool {
	return settings.Get("remote."+name+".url") != ""
}

// sameRemote compares two names or addresses.
func sameRemote(settings git.Settings, a, b string) bool {
	address := func(name string) string {
		return remote.WithoutCredentials(cmp.Or(settings.Get("remote."+name+".url"), name))
	}
	return a != "" && address(a) == address(b)
}

func fromFlag(settings git.Settings, given string) (string, error) {
	if given == "" || hasRemote(settings, given) || !remote.IsPath(given) {
		return given, nil
	}
	if _, err := os.Stat(given); err != nil {
		return "", fault.New(fault.Failed, "give a remote's name (`git remote`), a URL, or the path of a repository (`git init --bare PATH` makes one)",
			"%q is no remote of this repository, and no folder", given)
	}
	return filepath.Abs(given)
}

func (c *Choice) fromTeamFile(l *library.Library, settings git.Settings) error {
	team, err := teamOf(l)
	c.config.Remote, c.config.Ref = team.Remote, cmp.Or(team.Ref, c.config.Ref)
	if err != nil || team.Remote == "" {
		c.Basis = Undecided
		return err
	}
	c.Basis = FromTeamFile
	if hasRemote(settings, team.Remote) {
		return nil
	}
	if !isOrdinary(team.Remote) {
		return fault.New(fault.Failed, "choose the remote yourself: `git ctx init --remote URL`",
			"%s names %q, which is no remote of this clone and no https, http, ssh, git or file address", host.TeamFile, remote.WithoutCredentials(team.Remote))
	}
	c.NeedsYes = !slices.ContainsFunc(settings, func(s git.Setting) bool {
		return strings.HasPrefix(s.Key, "remote.") && strings.HasSuffix(s.Key, ".url") && remote.WithoutCredentials(s.Value) == team.Remote
	})
	return nil
}

// isOrdinary rules out what could run a program: remote helpers and options.
func isOrdinary(address string) bool {
	scheme, rest, isURL := strings.Cut(address, "://")
	switch {
	case strings.ContainsFunc(address, func(r rune) bool { return r < ' ' || r > '~' }), strings.HasPrefix(address, "-"):
		return false
	case isURL:
		return slices.Contains([]string{"https", "http", "ssh", "git", "file"}, scheme) && !strings.HasPrefix(rest, "-")
	}
	return !strings.Contains(address, "::") && strings.ContainsAny(address, `:/\`)
}

func (c *Choice) tryOrigin(ctx context.Context, l *library.Library) error {
	config := c.config
	config.Remote = "origin"
	origin, tip, err := remote.Probe(ctx, l.Home.Layout, config, l.Home.Caller.Attendance)
	if errors.Is(err, remote.ErrSHA256) {
		return nil
	}
	if err != nil {
		return fault.New(fault.Failed, "try again when origin answers, or work alone for now with `git ctx init --local`", "%w", err)
	}
	if c.OriginURL = origin.URL; !tip.IsZero() {
		c.Basis, c.config = FromOrigin, config
	}
	return nil
}

func checkRef(ctx context.Context, l *library.Library, config layout.Config) error {
	const fix = "give a full name, such as refs/ctx/main or refs/heads/contexo"
	if !strings.HasPrefix(config.Ref, "refs/") || strings.HasPrefix(config.Ref, "refs/ctx/seen/") || strings.HasPrefix(config.Ref, "refs/tags/") {
		return fault.New(fault.Usage, fix, "invalid ref %q", config.Ref)
	}
	if _, err := l.Host.Git.Run(ctx, "check-ref-format", config.Ref); err != nil {
		return fault.New(fault.Usage, fix, "invalid ref %q", config.Ref)
	}
	branch, isBranch := strings.CutPrefix(config.Ref, "refs/heads/")
	if !isBranch || config.Remote == "" {
		return nil
	}
	// Pages must never be committed on top of the code.
	settings, _ := l.Host.Git.Settings(ctx)
	for _, s := range settings {
		name, isURL := strings.CutSuffix(strings.TrimPrefix(s.Key, "remote."), ".url")
		if !isURL || name != config.Remote && remote.WithoutCredentials(s.Value) != remote.WithoutCredentials(config.Remote) {
			continue
		}
		if _, err := l.Host.Git.Run(ctx, "merge-base", "HEAD", "refs/remotes/"+name+"/"+branch); err == nil {
			return fault.New(fault.Usage, fix, "%s of %s holds this repository's code", config.Ref, name)
		}
	}
	return nil
}
