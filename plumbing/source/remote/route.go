package remote

import (
	"cmp"
	"context"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
)

// route is where a remote leads, after git's rewriting of addresses.
type route struct {
	// named is the address as configured, which stays the same when only the transport changes.
	named       string
	fetch, push string
	redirected  bool
}

// resolve turns a remote's name, a URL or a path into what git can call from the store.
func resolve(at *layout.Layout, host git.Settings, config layout.Config) (route, error) {
	if config.Remote == "" {
		dir := at.EmbeddedDir()
		return route{named: dir, fetch: dir, push: dir}, nil
	}
	absolute := func(url string) string {
		if IsPath(url) && !filepath.IsAbs(url) {
			return filepath.Join(filepath.Dir(at.Dir), url)
		}
		return url
	}
	rewritten := func(url string) string { return absolute(cmp.Or(rewrite(host, "insteadof", url), url)) }
	named := append(host.All("remote."+config.Remote+".url"), config.Remote)[0]
	r := route{named: absolute(named), fetch: rewritten(named)}
	r.push = absolute(cmp.Or(rewrite(host, "pushinsteadof", named), r.fetch))
	pushURLs := host.All("remote." + config.Remote + ".pushurl")
	// Of several, those that lead elsewhere are mirrors of the code, which nobody chose for pages.
	if i := slices.IndexFunc(pushURLs, func(url string) bool { return len(pushURLs) == 1 || sameRepository(rewritten(url), r.fetch) }); i >= 0 {
		r.push = rewritten(pushURLs[i])
	} else if len(pushURLs) > 0 {
		r.push = r.fetch
	}
	r.redirected = r.push != r.named
	if config.Address == WithoutCredentials(r.push) && !sameRepository(r.fetch, r.push) {
		// A swap is safe only against the repository that was read.
		r.named, r.fetch = r.push, r.push
	}
	return r, nil
}

// rewrite applies the longest url.*.insteadOf or pushInsteadOf that matches; "" if none does.
func rewrite(host git.Settings, rule, url string) (rewritten string) {
	longest := -1
	for _, s := range host {
		base, isRule := strings.CutSuffix(s.Key, "."+rule)
		base, isURL := strings.CutPrefix(base, "url.")
		if rest, matches := strings.CutPrefix(url, s.Value); isRule && isURL && matches && len(s.Value) > longest {
			rewritten, longest = base+rest, len(s.Value)
		}
	}
	return rewritten
}

// settings define the remote. Git rewrites an address only once, so giving it
// these through rules of our own makes it call exactly what we print.
func (r route) settings() git.Settings {
	const fetch, push = name + "-fetch:", name + "-push:"
	return git.Settings{
		{Key: "remote." + name + ".url", Value: fetch},
		{Key: "remote." + name + ".pushurl", Value: push},
		{Key: "url." + r.fetch + ".insteadof", Value: fetch},
		{Key: "url." + r.push + ".insteadof", Value: push},
	}
}

// splits reports whether a push would reach another repository than a fetch.
// A path that leads nowhere, such as "no_push", only forbids pushing.
func (r route) splits() bool {
	if path, local := localPath(r.push); local && repositoryAt(path) == nil {
		return false
	}
	return !sameRepository(r.fetch, r.push)
}

// sameRepository is true of one folder, and of one path on one host by any transport.
func sameRepository(a, b string) bool {
	if a == b {
		return true
	}
	pathA, localA := localPath(a)
	pathB, localB := localPath(b)
	if localA || localB {
		return localA && localB && os.SameFile(repositoryAt(pathA), repositoryAt(pathB))
	}
	x, y := asURL(a), asURL(b)
	if x == nil || y == nil || !strings.EqualFold(x.Hostname(), y.Hostname()) {
		return false
	}
	path := func(u *url.URL) string { return strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git") }
	return path(x) == path(y) && (x.Scheme != y.Scheme || x.Port() == y.Port())
}

func localPath(address string) (path string, local bool) {
	path, isURL := strings.CutPrefix(address, "file://")
	return path, isURL || IsPath(address)
}

// repositoryAt finds the folder as git does; nil if there is none.
func repositoryAt(path string) os.FileInfo {
	for _, suffix := range []string{"/.git", "", ".git"} {
		if info, err := os.Stat(path + suffix); err == nil {
			return info
		}
	}
	return nil
}

// asURL also reads "host:path". It is nil for what is neither.
func asURL(address string) *url.URL {
	if !strings.Contains(address, "://") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u
	}
	return nil
}

// CreateEmbedded makes the embedded remote, unless it exists.
func CreateEmbedded(ctx context.Context, at *layout.Layout) error {
	dir := at.EmbeddedDir()
	err := store.InitBare(ctx, dir)
	if err == nil {
		// The user's global hooks are meant for code.
		_, err = git.In(dir).Run(ctx, "config", "--file", "config", "core.hooksPath", os.DevNull)
	}
	return err
}

// IsPath applies git's rule: with no colon before the first slash, it is a path.
func IsPath(url string) bool {
	colon, slash := strings.IndexByte(url, ':'), strings.IndexByte(url, '/')
	return colon < 0 || slash >= 0 && slash < colon || filepath.VolumeName(url) != ""
}

var credentials = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b((?:https?|ftps?)://)[^/\s]*@|(://[^/\s:@]*):[^/\s]*(@)`)
})

// WithoutCredentials cleans every URL in text. An SSH user name is no secret;
// an HTTP one can be a token.
func WithoutCredentials(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return credentials().ReplaceAllString(text, "$1$2$3")
}

func repoName(url string) string {
	url = strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(WithoutCredentials(url)), "/"), ".git")
	url = strings.TrimRight(url, "/")
	return url[strings.LastIndexAny(url, "/:")+1:]
}
