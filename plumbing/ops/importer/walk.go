package importer

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/files"
)

// document is a Markdown file on its way to becoming a page.
type document struct {
	file   string // under the imported folder, with forward slashes
	digest string // of the file's content
	page   *page.Page
	// earlier is the page that an earlier import made of this file.
	earlier *imported
	outline outline
}

// readFolder gives the documents under dir in the order of their paths, and
// everything else there with the reason why it is none.
func readFolder(dir fs.FS) (documents []*document, skipped []File, err error) {
	err = fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." {
			return err
		}
		var d *document
		switch {
		case err != nil:
		case strings.HasPrefix(entry.Name(), "."):
			err = errors.New("hidden")
		case entry.Name() == "node_modules":
			err = errors.New("holds dependencies")
		case isLogseqBackup(name):
			err = errors.New("holds Logseq's backups")
		case entry.IsDir():
			return nil
		default:
			d, err = readDocument(dir, name, entry)
		}
		if err == nil {
			documents = append(documents, d)
			return nil
		}
		err = files.Cause(err)
		if entry.IsDir() {
			skipped = append(skipped, File{File: name + "/", Outcome: Skipped, Reason: err.Error()})
			return fs.SkipDir
		}
		skipped = append(skipped, File{File: name, Outcome: Skipped, Reason: err.Error()})
		return nil
	})
	return documents, skipped, err
}

func readDocument(dir fs.FS, name string, entry fs.DirEntry) (*document, error) {
	info, err := entry.Info()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("a symbolic link or a special file")
	case !isMarkdown(name):
		return nil, errors.New("not Markdown")
	case info.Size() > page.MaxSize:
		return nil, errors.New("over the limit of 1 MiB a page: split it")
	}
	data, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	p, parseErr := page.ParseForeign(data)
	if parseErr != nil {
		return nil, fmt.Errorf("line %d: %s", parseErr.Line, parseErr.Cause)
	}
	if strings.TrimSpace(p.Body+p.Summary) == "" && len(p.Extra) == 0 {
		return nil, errors.New("empty")
	}
	digest := digestOf(p)
	liftKeys(p)
	return &document{file: name, digest: digest, page: p, outline: outlineOf(withoutProperties(p.Body))}, nil
}

func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(name)))
}

// stem drops the extension of a Markdown file.
func stem(name string) string {
	if isMarkdown(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// digestOf is taken of the clean form, so that a checkout with CRLF is no change.
func digestOf(p *page.Page) string {
	sum := sha256.Sum256(p.Bytes())
	return hex.EncodeToString(sum[:6])
}
