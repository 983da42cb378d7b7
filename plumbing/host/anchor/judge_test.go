package anchor_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/git"
)

const (
	preamble = "package billing\n\n"
	trial    = "func TrialDays(plan string) int {\n\tif plan == \"enterprise\" {\n\t\treturn days(30)\n\t}\n\treturn days(14)\n}\n"
	refund   = "\n// Refund gives the money back.\nfunc Refund(cents int) int {\n\treturn -cents\n}\n"
	billing  = preamble + trial + refund
	file     = "billing/trial.go"
)

var (
	edited = strings.Replace(billing, "14", "7", 1)
	refs   = []string{file + "#TrialDays", file + ":3-8", file, "billing/"}
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_AUTHOR_NAME": "dev", "GIT_COMMITTER_NAME": "dev",
		"GIT_AUTHOR_EMAIL": "dev@example.com", "GIT_COMMITTER_EMAIL": "dev@example.com",
	} {
		_ = os.Setenv(name, value)
	}
	m.Run()
}

type repo struct {
	*testing.T
	h *host.Host
}

func emptyRepo(t *testing.T) repo {
	dir := t.TempDir()
	return repo{t, &host.Host{Root: dir, Common: t.TempDir(), Git: &git.Folder{Runner: git.In(dir)}}}
}

func newRepo(t *testing.T) repo {
	t.Parallel()
	r := emptyRepo(t)
	r.git("init", "--template=", "-b", "main")
	r.write(file, billing)
	r.write("main.go", "package main\n")
	r.commit("Start")
	return r
}

func (r repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r repo) git(args ...string) {
	r.Helper()
	_, err := r.h.Git.Runner.Run(r.Context(), args...)
	r.must(err)
}

func (r repo) path(name string) string { return filepath.Join(r.h.Root, name) }

func (r repo) write(name, text string) {
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
}

func (r repo) commit(subject string) {
	r.git("add", "-A")
	r.git("commit", "-m", subject)
}

func (r repo) shallowClone() repo {
	clone := emptyRepo(r.T)
	clone.git("clone", "--depth=1", "file://"+filepath.ToSlash(r.h.Root), ".")
	return clone
}

func (r repo) pin(refs ...string) []page.Anchor {
	r.Helper()
	anchors, err := anchor.Pin(r.Context(), r.h, refs)
	r.must(err)
	return anchors
}

// expect checks each anchor's "state place", judged once and then from the cache.
func (r repo) expect(anchors []page.Anchor, want ...string) (verdicts []anchor.Verdict) {
	r.Helper()
	time.Sleep(25 * time.Millisecond) // nothing is cached about a file that was only just written
	for range 2 {
		var err error
		verdicts, err = anchor.Explain(r.Context(), r.h, anchors)
		r.must(err)
		var got []string
		for _, v := range verdicts {
			got = append(got, string(v.State)+" "+v.Where())
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			r.Fatalf("verdicts:\n got %q\nwant %q", got, want)
		}
	}
	return verdicts
}

func TestEditsInTheWorkingTreeAndInAShallowClone(t *testing.T) {
	rewrite := func(text string) func(repo) { return func(r repo) { r.write(file, text) } }
	for name, c := range map[string]struct {
		edit func(repo)
		want []string
	}{
		"lines inserted above": {
			rewrite(preamble + "var a = 1\n\n" + trial + refund),
			[]string{"moved " + file + "#TrialDays (lines 5-10)", "moved " + file + ":5-10", "changed", "changed"},
		},
		"reindented": {rewrite(strings.ReplaceAll(billing, "\t", "  ")), []string{"fresh", "fresh", "fresh", "fresh"}},
		"rewrapped": {
			rewrite(strings.Replace(billing, "(plan string) int {", "(\n\tplan string\n) int\n{", 1)),
			[]string{"moved " + file + "#TrialDays (lines 3-11)", "moved " + file + ":3-11", "fresh", "fresh"},
		},
		"CRLF and BOM":            {rewrite("\ufeff" + strings.ReplaceAll(billing, "\n", "\r\n")), []string{"fresh", "fresh", "fresh", "fresh"}},
		"next function's comment": {rewrite(strings.Replace(billing, "gives", "hands", 1)), []string{"fresh", "fresh", "changed", "changed"}},
		"changed, pushed down and grown": {
			rewrite(preamble + "var a = 1\n\n" + strings.Replace(trial, "\t}\n", "\t}\n\tlog()\n", 1) + refund),
			[]string{"changed " + file + "#TrialDays (lines 5-11)", "changed " + file + ":5-11", "changed", "changed"},
		},
		"function deleted": {rewrite(preamble + refund), []string{"gone", "gone", "changed", "changed"}},
		"file deleted":     {func(r repo) { r.git("rm", "-q", file) }, []string{"gone", "gone", "gone", "gone"}},
		"file renamed": {
			func(r repo) { r.must(os.Rename(r.path(file), r.path("billing/free period.go"))) },
			[]string{"moved billing/free period.go#TrialDays (lines 3-8)", "moved billing/free period.go:3-8", "moved billing/free period.go", "fresh"},
		},
		"folder renamed": {
			func(r repo) { r.git("mv", "billing", "pay") },
			[]string{"moved pay/trial.go#", "moved pay/trial.go:3-8", "moved pay/trial.go", "moved pay/"},
		},
		"file split": {
			func(r repo) { r.write(file, preamble+refund); r.write("plans.go", "package plans\n"+trial) },
			[]string{"moved plans.go#TrialDays (lines 2-7)", "moved plans.go:2-7", "changed", "changed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			anchors := r.pin(refs...)
			r.expect(anchors, "fresh", "fresh", "fresh", "fresh")
			c.edit(r)
			r.expect(anchors, c.want...)
			r.commit("Edit")
			r.expect(anchors, c.want...)
			r.shallowClone().expect(anchors, c.want...)
		})
	}
}

func TestRenamedAndEditedIsChangedAtTheNewPath(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs[:3]...)
	r.git("mv", file, "plans.go")
	r.write("plans.go", edited)
	r.commit("Move and shorten")
	r.expect(anchors, "changed plans.go#TrialDays (lines 3-8)", "changed plans.go:3-8", "changed plans.go")
}

func TestGoneCodeIsFoundWhenPastedLater(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs[0])
	r.write(file, preamble)
	r.expect(anchors, "gone")
	r.write("main.go", "package main\n"+trial)
	r.expect(anchors, "moved main.go#TrialDays")
	if !anchor.Sieve(t.Context(), r.h, []string{"main.go"})(anchors[0]) || anchor.Sieve(t.Context(), r.h, []string{"other.go"})(anchors[0]) {
		t.Error("the sieve does not follow the code")
	}
}

func TestATwinDoesNotHideAChange(t *testing.T) {
	r := newRepo(t)
	method := "    def total(self):\n        return sum(line.cents for line in self.lines) + 1\n"
	twins := "class Cart:\n" + method + "\nclass Order:\n" + method
	r.write("a.py", twins)
	r.write("copy.go", billing)
	r.commit("Add twins")
	anchors := r.pin("a.py#Cart.total", "a.py:2-3", "a.py#Order.total", "a.py:6-7", refs[0], refs[1])
	r.write("a.py", "import os\n\n\n\n"+twins)
	r.expect(anchors[:4], "moved a.py#Cart.total (lines 6-7)", "moved a.py:6-7", "moved a.py#Order.total (lines 10-11)", "moved a.py:10-11")
	r.write("a.py", strings.Replace(twins, "+ 1", "+ 10", 1))
	r.write(file, edited)
	r.expect(anchors, "changed", "changed a.py:2-3", "fresh", "fresh", "changed", "changed")
	r.write(file, preamble)
	r.write("copy.go", billing+"// touched\n")
	r.expect(anchors[4:], "gone", "gone")
}

func TestALineAddedAtTheEndOfAFunctionChangesIt(t *testing.T) {
	r := newRepo(t)
	r.write("a.py", "def f():\n    a()\n")
	anchors := r.pin("a.py#f")
	r.write("a.py", "def f():\n    a()\n    b()\n")
	r.expect(anchors, "changed a.py#f (lines 1-3)")
}

func TestExplainNamesOnlyTheCommitsThatChangedTheCode(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs[0], refs[3])
	r.write(file, billing+"// more\n")
	r.commit("Unrelated")
	r.write(file, edited)
	if v := r.expect(anchors, "changed", "changed")[0]; !v.Uncommitted || len(v.Commits) > 0 {
		t.Errorf("before the commit: %+v", v)
	}
	r.commit("Shorten")
	r.write(file, strings.Replace(edited, "30", "60", 1))
	r.commit("Lengthen")
	for i, want := range []string{"Lengthen Shorten", "Lengthen Shorten Unrelated"} {
		v := r.expect(anchors, "changed", "changed")[i]
		var subjects []string
		for _, c := range v.Commits {
			subjects = append(subjects, c.Subject)
		}
		if strings.Join(subjects, " ") != want || v.Uncommitted {
			t.Errorf("got %+v, want %s", v, want)
		}
	}
}

func TestOnlyTheCommitThatBreaksAnAnchorIsBlamed(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs...)
	blames := func(text string, want ...page.Anchor) {
		t.Helper()
		r.write(file, text)
		r.commit("Edit")
		got, err := anchor.BrokenByHead(t.Context(), r.h, anchors)
		if err != nil || len(got) != len(want) || slices.ContainsFunc(want, func(a page.Anchor) bool { return !slices.Contains(got, a) }) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	}
	blames(strings.ReplaceAll(billing, "\t", " "))
	blames(billing+"// more\n", anchors[2:]...)
	blames(edited, anchors[:2]...)
	blames(edited + "// more\n")
	blames(billing)
	r.write("plans.go", trial)
	blames(preamble+refund, anchors[2:]...)
}

func TestBranchesAreUnmergedUntilTheirCodeArrives(t *testing.T) {
	for name, arrive := range map[string]func(repo){
		"merge":  func(r repo) { r.git("merge", "--no-edit", "feature") },
		"squash": func(r repo) { r.git("merge", "--squash", "feature"); r.commit("Squashed") },
		"rebase": func(r repo) { r.git("rebase", "main", "feature") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.git("switch", "-c", "feature")
			r.write(file, edited)
			r.write("billing/new.go", "func New() {}\n")
			r.commit("Shorten")
			anchors := r.pin(append(slices.Clone(refs), "billing/new.go#New")...)
			all := func(state string) []string { return slices.Repeat([]string{state}, len(anchors)) }
			r.git("switch", "main")
			r.write("main.go", "package main // ahead\n")
			r.commit("Go on")
			r.expect(anchors, all("unmerged")...)
			clone := r.shallowClone()
			clone.expect(anchors, "changed", "changed", "changed", "changed", "gone")
			clone.git("fetch", "--unshallow", "origin", "main", "feature")
			clone.expect(anchors, all("unmerged")...)
			arrive(r)
			r.expect(anchors, all("fresh")...)
			r.write(file, strings.Replace(edited, "30", "60", 1))
			r.write("billing/new.go", "func New() { panic(1) }\n")
			r.commit("Lengthen")
			r.expect(anchors, all("changed")...)
		})
	}
}

func TestPinRefusesWithTheCause(t *testing.T) {
	r := newRepo(t)
	outside := emptyRepo(t)
	outside.write("secret.go", billing)
	r.write(".gitignore", ".env\n")
	r.write(".env", "A=1\n")
	r.write("two.go", "func (A) Run() {}\nfunc (B) Run() {}\n")
	causes := map[string]string{
		"../x.go": "outside the repository", outside.path("secret.go"): "outside the repository", "nope.go": "no such file",
		"*.go": "no such file", file + "#Nope": "defines no symbol Nope", file + "#days": "defines no symbol", file + ":3-99": "has 13 line(s)",
		file + ":2": "blank", "billing#X": "is a folder", ".env": "ignores it", ".git/config": "no code", "two.go#Run": "two.go#A.Run, two.go#B.Run",
	}
	if os.Symlink(outside.h.Root, r.path("link")) == nil {
		causes["link/secret.go"], causes["link/"] = "escapes", "escapes"
	}
	for ref, cause := range causes {
		if _, err := anchor.Pin(t.Context(), r.h, []string{ref}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Pin(%q) = %v, want %q", ref, err, cause)
		}
	}
	if got := r.pin(r.path("billing"), "./"+file+"#L3-L8"); got[0].Ref != "billing/" || got[1].Ref != refs[1] {
		t.Errorf("refs are not normalised: %v", got)
	}
}

func TestHandWrittenAnchors(t *testing.T) {
	r := newRepo(t)
	outside := emptyRepo(t)
	outside.write("trial.go", billing)
	_ = os.Symlink(outside.h.Root, r.path("link"))
	real := r.pin(refs[0])[0].Fingerprint
	r.write(file, edited)
	r.expect([]page.Anchor{
		{Ref: refs[0]}, {Ref: refs[1]}, {Ref: file}, {Ref: "billing"}, {Ref: file + "#Nope"}, {Ref: file + ":90"}, {Ref: "nope/"},
		{Ref: refs[0], Fingerprint: "garbled"},
		{Ref: "link/trial.go#TrialDays"},
		{Ref: outside.path("trial.go") + "#TrialDays", Fingerprint: real},
		{Ref: refs[0], Commit: "--output=made", Fingerprint: real},
		{Ref: "--output=made", Fingerprint: real},
	}, "fresh "+file+"#TrialDays (lines 3-8)", "fresh", "fresh", "fresh", "gone", "gone", "gone", "fresh", "gone", "gone", "changed", "gone")
	if _, err := os.Stat(r.path("made")); err == nil {
		t.Error("an anchor became an option of git")
	}
}

func TestADamagedCacheIsIgnored(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs[0])
	r.expect(anchors, "fresh")
	caches, _ := filepath.Glob(r.h.CachePath("verdicts-*"))
	if len(caches) != 1 {
		t.Fatal("no cache was written")
	}
	data, err := os.ReadFile(caches[0])
	r.must(err)
	r.must(os.WriteFile(caches[0], []byte(strings.Replace(string(data), "fresh", "moved", 1)), 0o600))
	r.expect(anchors, "fresh")
}

func TestCodeOutsideASparseCheckoutIsJudgedFromGit(t *testing.T) {
	for name, sparse := range map[string][]string{
		"cone":             {"set", "--cone", "web"},
		"sparse index":     {"set", "--cone", "--sparse-index", "web"},
		"part of a folder": {"set", "--no-cone", "/*", "!trial.go"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.write("billing/other.go", "package billing\n")
			r.write("web/app.js", "shop()\n")
			r.commit("Add more")
			anchors := r.pin(append(slices.Clone(refs), "web/app.js")...)
			outside := func(edit func(), want ...string) {
				t.Helper()
				r.git("sparse-checkout", "disable")
				edit()
				r.git(append([]string{"sparse-checkout"}, sparse...)...)
				if anchor.Exists(r.h.Root, file) {
					t.Fatal("the file is still checked out")
				}
				r.expect(anchors, want...)
			}
			outside(func() {}, "fresh", "fresh", "fresh", "fresh", "fresh")
			if again := r.pin(refs...); !slices.Equal(again, anchors[:4]) {
				t.Errorf("pinned %v, want %v", again, anchors[:4])
			}
			r.must(os.Remove(r.path("web/app.js")))
			r.expect(anchors, "fresh", "fresh", "fresh", "fresh", "gone")
			outside(func() { r.write(file, edited); r.commit("Shorten") }, "changed", "changed", "changed", "changed", "gone")
			outside(func() { r.write(file, billing); r.git("mv", "billing", "pay"); r.commit("Rename") }, "moved pay/", "moved pay/", "moved pay/", "moved pay/", "gone")
			outside(func() { r.git("rm", "-r", "pay"); r.commit("Delete") }, "gone", "gone", "gone", "gone", "gone")
		})
	}
}

func TestCodeThatAPartialCloneLacksIsUnknown(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(append(slices.Clone(refs), "main.go")...)
	r.git("config", "uploadpack.allowFilter", "true")
	clone := emptyRepo(t)
	clone.git("clone", "--sparse", "--filter=blob:none", "file://"+filepath.ToSlash(r.h.Root), ".")
	clone.expect(anchors, "unknown", "unknown", "unknown", "unknown", "fresh")
	clone.git("sparse-checkout", "disable")
	clone.expect(anchors, "fresh", "fresh", "fresh", "fresh", "fresh")
}

func TestExplainLooksThroughMergesAndCountsTheRest(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs[:2]...)
	blames := func(want string, more int) {
		t.Helper()
		for _, v := range r.expect(anchors, "changed", "changed") {
			var subjects []string
			for _, c := range v.Commits {
				subjects = append(subjects, c.Subject)
			}
			if slices.Sort(subjects); strings.Join(subjects, " ") != want || v.MoreCommits != more || v.Uncounted {
				t.Fatalf("got %+v, want %s and %d more", v, want, more)
			}
		}
	}
	merge := func(theirs, ours, result string) {
		r.git("switch", "-C", "side")
		r.write(file, theirs)
		r.commit("Theirs")
		r.git("switch", "main")
		r.write(file, ours)
		r.commit("Ours")
		r.git("merge", "--no-commit", "--strategy=ours", "side")
		r.write(file, result)
		r.commit("Merge")
	}
	merge(edited, billing+"// a\n", edited+"// a\n")
	blames("Theirs", 0)
	r.write(file, billing)
	r.commit("Revert")
	merge(billing+"// a\n", billing+"// b\n", edited)
	blames("Merge", 0)
	r.write(file, billing)
	r.commit("Revert")
	merge(edited, strings.Replace(billing, "30", "60", 1), strings.Replace(edited, "30", "60", 1))
	blames("Ours Theirs", 0)
	r.write(file, billing)
	r.commit("Revert")
	for days := range strings.FieldsSeq("1 2 3 4 5 6 7 8") {
		r.write(file, strings.Replace(billing, "14", days, 1))
		r.commit(days)
	}
	blames("1 5 6 7 8", 3)
}
