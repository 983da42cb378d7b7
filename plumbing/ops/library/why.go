package library

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
	"gitctx/plumbing/source/catalog"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
)

// DefaultAnswers is how many pages [Library.Why] gives unless asked for more.
const DefaultAnswers = 10

// mentionsExamined is how many search hits are read for a literal mention.
const mentionsExamined = 30

// Answers is the reply to [Library.Why].
type Answers struct {
	Place   anchor.Target
	Exists  bool // the working tree has the path
	Pages   []Answer
	Omitted int // pages past the limit
}

// Why gives up to limit pages (0 for all) about a file, folder, line or symbol, named from
// the top of the repository: those anchored to it, closest first, then those
// whose prose names it, then those that have its path anywhere else.
func (l *Library) Why(ctx context.Context, ref string, limit int) (Answers, error) {
	place, err := anchor.ParseTarget(ref)
	if err != nil {
		return Answers{}, fault.New(fault.Usage, "name a file or folder of this repository, as in billing/trial.go:42",
			"cannot look up %.200q: %w", ref, err)
	}
	var anchored, mentions []Answer
	var group errgroup.Group
	group.Go(func() (err error) {
		if anchored, err = l.anchoredTo(ctx, place); err == nil && place.Path != "." {
			anchored, err = l.withInferred(ctx, anchored, []string{place.Path}, anchor.ManyCommits)
		}
		return err
	})
	group.Go(func() (err error) { mentions, err = l.mentioning(ctx, place.Path); return err })
	if err := group.Wait(); err != nil {
		return Answers{}, err
	}
	matches := append(anchored, slices.DeleteFunc(mentions, func(m Answer) bool {
		return slices.ContainsFunc(anchored, func(a Answer) bool { return a.Ref == m.Ref })
	})...)
	answers := Answers{Place: place, Exists: anchor.Exists(l.Host.Root, place.Path)}
	if limit > 0 {
		answers.Omitted = max(len(matches)-limit, 0)
	}
	for _, m := range matches[:len(matches)-answers.Omitted] {
		m.Reasoning = l.Explain(m.Entry)
		answers.Pages = append(answers.Pages, m)
	}
	return answers, nil
}

func (l *Library) anchoredTo(ctx context.Context, place anchor.Target) ([]Answer, error) {
	if place.Kind == anchor.Symbol {
		verdicts, err := anchor.Judge(ctx, l.Host, []page.Anchor{{Ref: place.String()}})
		if err != nil {
			return nil, err
		}
		place.Lines = verdicts[0].Span
	}
	inFile, present := anchor.Sieve(ctx, l.Host, []string{place.Path}), map[string]bool{}
	return l.about(ctx, []anchor.Target{place}, func(a page.Anchor) bool {
		target, err := anchor.ParseTarget(a.Ref)
		if err != nil {
			return false
		}
		if _, known := present[target.Path]; !known {
			present[target.Path] = anchor.Exists(l.Host.Root, target.Path)
		}
		// The code of a file that has vanished may be anywhere, and edited past recognition.
		return !present[target.Path] || anchor.Within(target.Path, place.Path) || inFile(a)
	})
}

func (l *Library) mentioning(ctx context.Context, name string) ([]Answer, error) {
	if name == "." {
		return nil, nil
	}
	hits, err := l.Home.Catalog.Search(ctx, catalog.Query{Text: name, Limit: mentionsExamined})
	if err != nil {
		return nil, err
	}
	var entries []catalog.Entry
	for _, hit := range hits {
		if data, err := l.Home.Files.Read(hit.Ref); err != nil || !strings.Contains(string(data), name) {
			continue
		}
		if found, ok := load(l.Home, hit.Ref); ok && mentions(found.Summary+"\n"+found.Body, name) {
			entries = append(entries, hit.Entry)
		}
	}
	pages, _ := l.Judge(ctx, entries)
	return lists.Map(pages, func(p Page) Answer { return Answer{Page: p} }), nil
}

// mentions wants the whole path: old/api.go and api.golden do not mention api.go.
func mentions(text, name string) bool {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' }
	for at := 0; ; at += len(name) {
		i := strings.Index(text[at:], name)
		if i < 0 {
			return false
		}
		at += i
		before, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(text[:at], "/"))
		after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[at+len(name):], "."))
		if !inName(before) && !inName(after) {
			return true
		}
	}
}
