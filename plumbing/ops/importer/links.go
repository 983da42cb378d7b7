package importer

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/text/markdown"
)

// linker finds the page that a link meant where it was written.
type linker struct {
	from     place
	byOrigin map[string]page.Ref
	// byName has every ending of each path, and each alias, as Obsidian allows.
	byName map[string]page.Ref
	// byNumber has "adr-075" for adr-075-rpc.md, with every page that is so numbered.
	byNumber map[string][]page.Ref
	// attachments is listed when first needed.
	attachments map[string]string
}

func newLinker(documents []*incoming, earlier []*imported, from place) *linker {
	l := &linker{from, map[string]page.Ref{}, map[string]page.Ref{}, map[string][]page.Ref{}, nil}
	for _, e := range earlier {
		l.byOrigin[linkKey(e.origin)] = e.page.Ref
	}
	depth := map[string]int{}
	offer := func(name string, ref page.Ref, rank int) {
		if best, seen := depth[name]; !seen || rank < best {
			l.byName[name], depth[name] = ref, rank
		}
	}
	for _, d := range documents {
		l.byOrigin[linkKey(from.origin(d.file))] = d.Page.Ref
		for name, more := linkKey(d.file), true; more; _, name, more = strings.Cut(name, "/") {
			offer(name, d.Page.Ref, strings.Count(d.file, "/"))
		}
		if number := seriesNumber().FindStringSubmatch(linkKey(path.Base(d.file))); number != nil {
			l.byNumber[number[1]] = append(l.byNumber[number[1]], d.Page.Ref)
		}
		const afterAnyFile = 1 << 20
		for _, alias := range d.OtherNames() {
			offer(linkKey(alias), d.Page.Ref, afterAnyFile)
		}
	}
	return l
}

var seriesNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([a-z]+[-_]?\d+)[-_ ]`) })

// linkKey ignores case, the extension and how the file system spells accents.
func linkKey(name string) string { return norm.NFC.String(strings.ToLower(document.Stem(name))) }

// resolve finds the page for a path that is written in d.
func (l *linker) resolve(d *incoming, target string, wiki bool) (page.Ref, bool) {
	file := path.Join(path.Dir(d.file), target)
	origins := []string{l.from.origin(file)}
	if strings.HasPrefix(target, "/") {
		file = path.Clean(target)[1:]
		origins = []string{l.from.origin(file), file}
	} else if wiki {
		origins = []string{l.from.origin(target), origins[0]}
	}
	for _, origin := range origins {
		for _, name := range [...]string{origin, origin + "/readme", origin + "/index"} {
			if ref, ok := l.byOrigin[linkKey(name)]; ok {
				return ref, true
			}
		}
	}
	if ref, ok := l.byName[linkKey(target)]; ok {
		return ref, true
	}
	if numbered := l.byNumber[linkKey(target)]; len(numbered) == 1 && !l.from.has(file) {
		return numbered[0], true
	}
	if wiki {
		return page.Ref{}, false
	}
	// The link broke when a document moved to another of the folders.
	ref, ok := l.byName[linkKey(path.Base(target))]
	return ref, ok && document.Reads(target) && !document.IsFolderPage(target) && filepath.IsLocal(file) && !l.from.has(file)
}

// relink points d's links at pages, and gives those that lead nowhere.
func (l *linker) relink(d *incoming) (dead []string) {
	p, body := d.Page, l.unembed(d)
	p.Body = markdown.RewriteLinks(body, func(link markdown.Link) string {
		if link.Path() == "" {
			return link.Target
		}
		target, found := l.pathTarget(d, link)
		if link.Wiki {
			target, found = l.wikiTarget(d, link.Target)
			if !isLatin(link.Target) && strings.HasPrefix(body[link.End:], "]]") && target != link.Target {
				target += "|" + link.Target
			}
		}
		if !found {
			dead = append(dead, link.Target)
		}
		return target
	})
	for _, names := range [...][]string{p.Related, p.Sources, p.Supersedes} {
		for i, name := range names {
			name, _, _ = strings.Cut(name, "#")
			if ref, ok := l.resolve(d, name, true); ok && name != "" {
				names[i] = string(ref.Slug)
			}
		}
	}
	return dead
}

// wikiTarget gives a note that does not exist yet the slug that it would get.
func (l *linker) wikiTarget(d *incoming, name string) (string, bool) {
	if ref, ok := l.resolve(d, name, true); ok {
		return string(ref.Slug), true
	}
	if markdown.IsAttachment(name) || !strings.ContainsFunc(name, unicode.IsLetter) {
		return name, false
	}
	return slugify(document.Stem(path.Base(name))), false
}

func (l *linker) pathTarget(d *incoming, link markdown.Link) (string, bool) {
	if ref, ok := l.resolve(d, link.Path(), false); ok {
		return d.Page.LinkTo(ref), true
	}
	file := path.Join(path.Dir(d.file), link.Path())
	if !l.from.has(file) {
		if found, ok := l.attachment(d, link.Path()); ok {
			file = found
		}
	}
	if origin := path.Join(l.from.name, file); l.from.inHost && filepath.IsLocal(origin) && l.from.has(file) {
		// The page folders are three levels below the top of the host.
		return (&url.URL{Path: "../../../" + origin}).EscapedPath(), true
	}
	return link.Target, false
}
