package tests

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"gitctx/tests/testkit"
)

// releasedDir is written by scripts/released-data.sh, which tells how each page came to be as it is.
const releasedDir = "testdata/released/0199077"

// released is a team as the released binaries left it.
type released struct {
	team *testkit.Team
	// ana has a clone of the team's server, with unfinished work of every kind.
	ana *testkit.Member
	// cy works alone, with an embedded remote.
	cy *testkit.Member
	// texts holds the text files as they were stored, by their full paths.
	texts map[string]string
}

// unpackReleased makes a fresh copy, which no binary under test has opened yet.
func unpackReleased(t testing.TB) released {
	t.Helper()
	team := testkit.NewTeam(t)
	r := released{team: team, ana: team.Outsider("ana"), cy: team.Outsider("cy")}
	testkit.Equal(t, os.RemoveAll(team.Remote), nil)
	testkit.Equal(t, unpackTar(releasedDir+"/binary.tar.gz", team.Dir), nil)
	var err error
	r.texts, err = unpackTexts(releasedDir+"/text.txtar", team.Dir)
	testkit.Equal(t, err, nil)
	r.ana.Git("config", "--global", "url."+filepath.ToSlash(team.Dir)+"/.insteadOf", "file:///team/")
	renewUndoVersions(r.ana.In(".contexo"))
	return r
}

// unpackTar keeps modification times, since a database with another is taken for damaged.
func unpackTar(name, dir string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		path, mode := filepath.Join(dir, header.Name), header.FileInfo().Mode()
		if mode.IsDir() {
			err = os.MkdirAll(path, mode.Perm())
		} else {
			data, readErr := io.ReadAll(archive)
			err = errors.Join(readErr, os.WriteFile(path, data, mode), os.Chtimes(path, time.Time{}, header.ModTime))
		}
		if err != nil {
			return err
		}
	}
}

// unpackTexts leaves the files new, so that the capture buffers never expire.
func unpackTexts(name, dir string) (map[string]string, error) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for _, file := range archive.Files {
		header, text := strings.Fields(file.Name), string(file.Data)
		if header[len(header)-1] == "noeol" {
			text = strings.TrimSuffix(text, "\n")
		}
		path := filepath.Join(dir, header[0])
		mode, err := strconv.ParseUint(header[1], 8, 32)
		if err == nil {
			err = os.WriteFile(path, []byte(text), fs.FileMode(mode))
		}
		if err != nil {
			return nil, err
		}
		texts[path] = text
	}
	return texts, nil
}

// renewUndoVersions moves them to this hour, since they expire by their names: DAY/HOUR/NANOSECONDS-TYPE-SLUG.
func renewUndoVersions(store *testkit.Member) {
	const ref = "refs/ctx/local/undo"
	now := time.Now().UTC()
	commit := fmt.Sprintf("commit %s\ncommitter git-ctx <> %d +0000\ndata <<END\nVersions kept for undo\nEND\n", ref, now.Unix())
	for line := range strings.Lines(store.Git("ls-tree", "-r", ref)) {
		fields := strings.Fields(line)
		_, page, _ := strings.Cut(filepath.Base(fields[3]), "-")
		now = now.Add(time.Nanosecond)
		commit += fmt.Sprintf("M %s %s %s/%d-%s\n", fields[0], fields[2], now.Format(time.DateOnly+"/15"), now.UnixNano(), page)
	}
	store.WithInput(commit).Git("fast-import", "--quiet", "--force")
}
