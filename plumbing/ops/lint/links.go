package lint

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"gitctx/plumbing/ops/library"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/pagefiles"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/text/markdown"
)

type linkChecker struct {
	root, dir string          // of the code, and of the pages
	names     map[string]bool // by key
}

func newLinkChecker(l *library.Library, snapshot *pagefiles.Snapshot) linkChecker {
	names := make(map[string]bool, 2*len(snapshot.Files))
	for _, file := range snapshot.Files {
		slug, path := file.Ref.Keys()
		names[slug], names[path] = true, true
	}
	return linkChecker{l.Host.Root, l.Home.Dir, names}
}

// check reports each dead target of a page once. data is the page's file.
func (c linkChecker) check(p *page.Page, data []byte) []Finding {
	var findings []Finding
	reported := map[string]bool{}
	dead := func(line int, format, target string) {
		if message := fmt.Sprintf(format, target); !reported[message] {
			reported[message] = true
			findings = append(findings, Finding{p.Path(), line, DeadLink, message})
		}
	}
	// "supersedes" is left out: a retired page may well have been removed.
	for _, name := range p.Related {
		if c.lacks(name) {
			dead(0, "related names %.200q, which is no page", name)
		}
	}
	for _, name := range p.Sources {
		// A source may also be a URL or a title.
		if _, err := page.ParseSlug(name); err == nil && c.lacks(name) {
			dead(0, "sources names %.200q, which is no page", name)
		}
	}
	headerLines := bytes.Count(data, []byte("\n")) - strings.Count(p.Body, "\n")
	for _, link := range markdown.Links(p.Body) {
		switch target := link.Path(); {
		case target == "":
		case link.Wiki && c.lacks(page.LinkedSlug(link)):
			dead(headerLines+link.Line, "%.200q is no page", "[["+target+"]]")
		case !link.Wiki && !c.exists(p.Type.Dir(), target):
			dead(headerLines+link.Line, "the link to %.200q leads nowhere", target)
		}
	}
	return findings
}

func (c linkChecker) lacks(slug string) bool {
	return !strings.Contains(slug, "://") && !c.names[page.NameOf(slug).Key()]
}

// exists accepts a path from the page's folder, or from the top of the code.
// It never looks outside the host repository.
func (c linkChecker) exists(dir, target string) bool {
	fromPage := path.Join(dir, target)
	inHost, _ := strings.CutPrefix(fromPage, "../")
	name := page.NameOf(fromPage)
	return name.Type != "" && c.names[name.Key()] || existsIn(c.dir, fromPage) || inHost != fromPage && existsIn(c.root, inHost) ||
		existsIn(c.root, strings.TrimPrefix(target, "/"))
}

func existsIn(root, name string) bool {
	name = filepath.FromSlash(name)
	return filepath.IsLocal(name) && files.Exists(filepath.Join(root, name))
}
