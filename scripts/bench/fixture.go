//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/layout"
)

const functionsPerFile = 10

// fixture is one history on two servers, one for us and one for plain git, with
// two people on each side.
type fixture struct {
	options
	*corpus
	dir                string
	env                []string
	link               *link
	oursURL, plainURL  string
	ana, ben           place // hosts with a store
	plainAna, plainBen place // plain clones of the pages
	agents             []*agent
	edits              int
}

func newFixture(root string, pages int, o options) *fixture {
	name := fmt.Sprintf("%d-%d-%d-%x", pages, o.commits, o.seed, crc32.ChecksumIEEE([]byte(o.from)))
	f := &fixture{options: o, corpus: newCorpus(o.seed, pages, o.from), dir: filepath.Join(root, name, "run")}
	check(os.RemoveAll(f.dir))
	f.env = []string{"PATH=" + o.bin + string(os.PathListSeparator) + os.Getenv("PATH"), "HOME=" + f.dir, "GIT_CONFIG_NOSYSTEM=1"}
	top := f.at(".")
	top.write(".gitconfig", "[user]\nname = dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n")
	f.makeCode()
	history := filepath.Join(root, name, "history.git")
	if _, err := os.Stat(history); err != nil {
		f.makeHistory(history)
	}
	for _, server := range []string{"ours.git", "plain.git"} {
		top.run("git", "clone", "-q", "--bare", history, server)
	}
	top.run("git", "-C", "ours.git", "update-ref", layout.DefaultRef, "main")
	top.run("git", "-C", "ours.git", "update-ref", "-d", "refs/heads/main")
	if o.latency > 0 {
		f.link = newLink(top, o.latency)
	}
	f.oursURL, f.plainURL = f.url("ours.git"), f.url("plain.git")
	f.ana, f.ben = f.join("ana"), f.join("ben")
	f.plainAna, f.plainBen = f.clone("plain-ana"), f.clone("plain-ben")
	return f
}

func (f *fixture) close() {
	for _, a := range f.agents {
		_ = a.client.Close()
	}
	f.settle()
	if f.link != nil {
		f.link.close()
	}
	if f.keep == "" {
		check(os.RemoveAll(filepath.Dir(f.dir)))
	}
}

func (f *fixture) at(name string) place {
	dir := filepath.Join(f.dir, name)
	check(os.MkdirAll(dir, 0o755))
	return place{dir: dir, env: f.env}
}

// url makes git use its transport, where a path would let a clone link the files.
func (f *fixture) url(server string) string {
	if f.link != nil {
		return "git://" + f.link.address + "/" + server
	}
	return "file://" + filepath.Join(f.dir, server)
}

func (f *fixture) host(name string) place {
	host := f.at(name)
	host.run("git", "clone", "-q", filepath.Join(f.dir, "code"), ".")
	return host
}

func (f *fixture) join(name string) place {
	host := f.host(name)
	host.ctx("init", "--remote", f.oursURL, "--no-hooks", "--no-mcp")
	if f.link != nil {
		// A receipt's connection would be counted with the pull's.
		host.write(".contexo/config.toml", fmt.Sprintf("remote = %q\nactivity = false\n", f.oursURL))
	}
	return host
}

func (f *fixture) clone(name string) place {
	clone := f.at(name)
	clone.run("git", "clone", "-q", f.plainURL, ".")
	return clone
}

func codeFile(function int) string { return fmt.Sprintf("pkg/part%d.go", function/functionsPerFile) }

// makeCode commits a function for each fifth page, 2,000 at most, and pins it.
func (f *fixture) makeCode() {
	code := f.at("code")
	code.run("git", "init", "-q")
	code.write("README.md", "# Code\n")
	files := map[string]string{}
	var refs []string
	for i := range min(f.size/5, 2000) {
		files[codeFile(i)] += fmt.Sprintf("\nfunc Step%d(n int) int {\n\tn += %d\n\treturn n * n\n}\n", i, i)
		refs = append(refs, fmt.Sprintf("%s#Step%d", codeFile(i), i))
	}
	for name, functions := range files {
		code.write(name, "package pkg\n"+functions)
	}
	code.run("git", "add", "-A")
	// A fixed date gives the same commit each time, so a kept history stays pinned to it.
	code.env = append(code.env, "GIT_AUTHOR_DATE=2026-01-01T00:00:00Z", "GIT_COMMITTER_DATE=2026-01-01T00:00:00Z")
	code.run("git", "commit", "-q", "-m", "Add the code")
	ws := must(host.Find(code.dir))
	for ; len(refs) > 0; refs = refs[min(len(refs), functionsPerFile):] {
		f.anchors = append(f.anchors, must(anchor.Pin(context.Background(), ws, refs[:min(len(refs), functionsPerFile)]))...)
	}
}

// makeHistory adds every page, then edits one in each commit: every hundredth
// time page 0, so that it has a past.
func (f *fixture) makeHistory(path string) {
	building := f.at("history.git")
	building.run("git", "init", "-q", "--bare")
	importer := building.command("git", "fast-import", "--quiet")
	pipe := must(importer.StdinPipe())
	check(importer.Start())
	out := bufio.NewWriter(pipe)
	random := rand.New(rand.NewPCG(f.options.seed, 0))
	file := func(i, revision int) {
		data := f.page(i, revision).Bytes()
		fmt.Fprintf(out, "M 644 inline %s\ndata %d\n%s\n", f.ref(i).Path(), len(data), data)
	}
	for commit := range f.commits {
		fmt.Fprintf(out, "commit refs/heads/main\ncommitter dev%d <dev@example.com> %d +0000\ndata 9\nctx push\n", commit%7, 1767225600+commit*600)
		switch {
		case commit == 0:
			for i := range f.size {
				file(i, 0)
			}
		case commit%100 == 0:
			file(0, commit)
		default:
			file(random.IntN(f.size), commit)
		}
	}
	check(out.Flush())
	check(pipe.Close())
	check(importer.Wait())
	building.run("git", "repack", "-adfq")
	check(os.Rename(building.dir, path))
}

// edit appends a line to the next page, in each of the folders.
func (f *fixture) edit(folders ...string) {
	f.edits++
	for _, folder := range folders {
		path := filepath.Join(folder, f.lastEdited().Path())
		text := strings.TrimRight(string(must(os.ReadFile(path))), "\n")
		check(os.WriteFile(path, fmt.Appendf(nil, "%s\nEdit %d.\n", text, f.edits), 0o644))
	}
}

func (f *fixture) lastEdited() page.Ref { return f.ref((2 * f.edits) % f.size) }
