package anchor_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/git"
)

// traced is the same repository, with a function that names the git commands that it has run.
func (r repo) traced() (repo, func() []string) {
	log := filepath.Join(r.TempDir(), "trace")
	r.h = &host.Host{Root: r.h.Root, Common: r.h.Common, Git: &git.Folder{Runner: r.h.Git.WithEnv("GIT_TRACE=" + log)}}
	return r, func() (commands []string) {
		text, _ := os.ReadFile(log)
		for _, match := range regexp.MustCompile(`built-in: git (\S+)`).FindAllSubmatch(text, -1) {
			commands = append(commands, string(match[1]))
		}
		return commands
	}
}

func TestAnUnrelatedCommitCausesNoNewJudging(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(append(slices.Clone(refs), file+"#Refund", "main.go")...)
	r.write(file, strings.Replace(preamble+trial, "14", "7", 1))
	r.commit("Shorten")
	want := []string{"changed", "changed", "changed", "changed", "gone", "fresh"}
	r.expect(anchors, want...)
	r.write("README", "Shop\n")
	r.commit("Describe")
	traced, commands := r.traced()
	if v := traced.expect(anchors, want...)[0]; len(v.Commits) != 1 {
		t.Errorf("the explanation is lost: %+v", v)
	}
	if got := commands(); !slices.Equal(got, []string{"log", "status", "ls-files", "status", "ls-files"}) {
		t.Errorf("two calls ran %v", got)
	}

	r.write("refund.go", "package main\n"+refund)
	r.commit("Bring refunds back")
	r.expect(anchors[5:], "fresh")
	r.expect(anchors[4:5], "moved refund.go#Refund")
}

func TestAGoneFolderIsFoundWhenItReturnsElsewhere(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin("billing/")
	r.git("rm", "-r", "billing")
	r.commit("Delete")
	r.expect(anchors, "gone")
	r.write("pay/trial.go", billing)
	r.commit("Return")
	r.expect(anchors, "moved pay/")
}

func TestAnEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs...)
	r.expect(anchors, "fresh", "fresh", "fresh", "fresh")
	before, err := os.Stat(r.path(file))
	r.must(err)
	r.write(file, strings.Replace(billing, "14", "30", 1))
	r.must(os.Chtimes(r.path(file), time.Time{}, before.ModTime()))
	r.expect(anchors, "changed", "changed", "changed", "changed")
}

func TestWhatCouldNotBeJudgedIsUnknown(t *testing.T) {
	r := newRepo(t)
	anchors := r.pin(refs...)
	unknown := func(ctx context.Context, anchors ...page.Anchor) {
		t.Helper()
		verdicts, err := anchor.Judge(ctx, r.h, anchors)
		if err == nil || len(verdicts) != len(anchors) || slices.ContainsFunc(verdicts, func(v anchor.Verdict) bool { return v.State != anchor.Unknown }) {
			t.Errorf("got %+v, %v", verdicts, err)
		}
	}
	expired, cancel := context.WithCancel(t.Context())
	cancel()
	unknown(expired, anchors...)
	r.expect(anchors, "fresh", "fresh", "fresh", "fresh")
	r.write(".git/index", "damaged")
	unknown(t.Context(), anchors[3])
}
