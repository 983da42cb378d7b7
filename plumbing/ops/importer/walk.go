package importer

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"gitctx/plumbing/page"
	"gitctx/plumbing/page/document"
	"gitctx/plumbing/sys/files"
)

// incoming is a document on its way to becoming a page.
type incoming struct {
	*document.Document
	file string // under the imported folder, with forward slashes
	// earlier is the page that an earlier import made of this file.
	earlier *imported
}

// readFolder gives the documents under dir in the order of their paths, and
// everything else there with the reason why it is none.
func readFolder(dir fs.FS) (documents []*incoming, skipped []File, err error) {
	err = fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "." {
			return err
		}
		var d *incoming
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

func readDocument(dir fs.FS, name string, entry fs.DirEntry) (*incoming, error) {
	info, err := entry.Info()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("a symbolic link or a special file")
	case !document.Reads(name):
		return nil, document.ErrFormat
	case info.Size() > page.MaxSize:
		return nil, errors.New("over the limit of 1 MiB a page: split it")
	}
	data, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	read, err := document.Read(name, data)
	return &incoming{Document: read, file: name}, err
}

func isLogseqBackup(folder string) bool {
	return path.Base(path.Dir(folder)) == "logseq" && slices.Contains([]string{"bak", "version-files"}, path.Base(folder))
}
