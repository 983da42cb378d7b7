package importer

import (
	"cmp"
	"io/fs"
	"net/url"
	"os"
	"path"
	"strings"

	"gitctx/plumbing/page/document"
	"gitctx/plumbing/text/markdown"
)

// attachment finds a file that is no document as a vault does: beside the note,
// from the top, or by the end of its path.
func (l *linker) attachment(d *incoming, name string) (string, bool) {
	if l.attachments == nil {
		l.attachments = listAttachments(os.DirFS(l.from.dir))
	}
	for _, file := range [...]string{path.Join(path.Dir(d.file), name), strings.TrimPrefix(name, "/")} {
		if found, ok := l.attachments[linkKey(file)]; ok {
			return found, true
		}
	}
	return "", false
}

// listAttachments files each under every ending of its path. The shallowest has a shared one.
func listAttachments(dir fs.FS) map[string]string {
	byName := map[string]string{}
	_ = fs.WalkDir(dir, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".":
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && !document.Reads(file):
			for name, more := linkKey(file), true; more; _, name, more = strings.Cut(name, "/") {
				if best, seen := byName[name]; !seen || strings.Count(file, "/") < strings.Count(best, "/") {
					byName[name] = file
				}
			}
		}
		return nil
	})
	return byName
}

// unembed turns [[plan.png|300]] into an ordinary link, since a wiki link can only name a page.
func (l *linker) unembed(d *incoming) string {
	var out strings.Builder
	body, copied := d.Page.Body, 0
	for _, link := range markdown.Links(body) {
		if !link.Wiki || !l.from.inHost || !markdown.IsAttachment(link.Target) {
			continue
		}
		_, isNote := l.resolve(d, link.Target, true)
		file, exists := l.attachment(d, link.Target)
		if isNote || !exists {
			continue
		}
		end := link.End + strings.Index(body[link.End:], "]]")
		_, label, _ := strings.Cut(body[link.End:end], "|")
		if strings.Trim(label, "0123456789x ") == "" { // a size
			label = ""
		}
		target := url.URL{Path: strings.Repeat("../", strings.Count(d.file, "/")) + file, Fragment: link.Fragment}
		out.WriteString(body[copied:strings.LastIndex(body[:link.Start], "[[")])
		out.WriteString("[" + cmp.Or(label, path.Base(file)) + "](" + target.String() + ")")
		copied = end + len("]]")
	}
	return out.String() + body[copied:]
}
