package remote

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"gitctx/plumbing/source/layout"
	"gitctx/plumbing/source/store"
	"gitctx/plumbing/sys/git"
)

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
