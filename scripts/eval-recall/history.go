package main

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"gitctx/plumbing/sys/git"
)

var (
	trailer = regexp.MustCompile(`(?mi)^([a-z-]+-by|change-id|closes|pull-request(-sha)?|fixes|references):\s.*$`)
	// A commit is cited by its hash, often with its subject and date, or by a number that it closed.
	citedHash    = regexp.MustCompile(`(?s)\b([0-9a-f]{7,40})\b(?:\s+\(.{0,160}?\d{4}-\d\d-\d\d\)|\s+\("[^"]*"\))?`)
	citedNumber  = regexp.MustCompile(`(?:#|https://github\.com/\S+/(?:pull|issues)/)(\d+)\S*`)
	closedNumber = regexp.MustCompile(`(?m)\A.*\(#(\d+)\)$|^Fixes: #(\d+)`)
	citedADR     = regexp.MustCompile(`(?i)\S*\badr[-_ ]?0*(\d+)\S*`)
)

type commit struct{ hash, message string }

// readLog gives the oldest first. Reverts and backports are left out: they quote what they cite.
func readLog(ctx context.Context, repo string, options ...string) ([]commit, error) {
	output, err := git.In(repo).Run(ctx, append([]string{"log", "--no-merges", "--reverse", "-z", "--format=%H %B"}, options...)...)
	var commits []commit
	for entry := range strings.SplitSeq(strings.ToValidUTF8(string(output), ""), "\x00") {
		hash, message, _ := strings.Cut(strings.ReplaceAll(entry, "\r", ""), " ")
		if lower := strings.ToLower(message); hash != "" && !slices.ContainsFunc([]string{"reverts ", "cherry pick", "cherry-picked", "backport"},
			func(mark string) bool { return strings.Contains(lower, mark) }) {
			commits = append(commits, commit{hash, message})
		}
	}
	return commits, err
}

func splitMessage(message string) (subject, body string) {
	subject, body, _ = strings.Cut(citedNumber.ReplaceAllString(trailer.ReplaceAllString(message, ""), ""), "\n")
	return strings.TrimSuffix(subject, " ("), strings.TrimSpace(body)
}

// readCommits makes a page of each commit, and a task of each that cites an earlier one.
func (s *set) readCommits(ctx context.Context, repo string) error {
	commits, err := readLog(ctx, repo, "-14000")
	known := map[string]int{} // by short hash, and by number
	for _, c := range commits {
		var closed []string
		for _, m := range closedNumber.FindAllStringSubmatch(c.message, -1) {
			closed = append(closed, m[1]+m[2])
		}
		var helpful []int
		for _, m := range slices.Concat(citedHash.FindAllStringSubmatch(c.message, -1), citedNumber.FindAllStringSubmatch(c.message, -1)) {
			if earlier, ok := known[m[1][:min(len(m[1]), 7)]]; ok && !slices.Contains(closed, m[1]) {
				helpful = append(helpful, earlier)
			}
		}
		subject, body := splitMessage(citedHash.ReplaceAllString(c.message, ""))
		if len(strings.Fields(body)) < 10 {
			continue
		}
		own := s.add(subject, body)
		for _, earlier := range helpful {
			body = withoutQuote(body, s.pages[earlier].Summary)
		}
		s.addTask(subject, body, own, helpful)
		for _, name := range append(closed, c.hash[:7]) {
			known[name] = own
		}
	}
	return err
}

// withoutQuote removes a title, however its lines were wrapped.
func withoutQuote(text, title string) string {
	words := strings.Fields(regexp.QuoteMeta(title))
	if len(words) < 3 {
		return text
	}
	return regexp.MustCompile(`(?i)`+strings.Join(words, `\s+`)).ReplaceAllString(text, "")
}

// readDecisions makes a page of each ADR, and a task of each commit that cites one and changes code.
func (s *set) readDecisions(ctx context.Context, repo string) error {
	inRepo := git.In(repo)
	names, err := inRepo.Run(ctx, "ls-tree", "-r", "--name-only", "HEAD", "docs")
	if err != nil {
		return err
	}
	known := map[string]int{}
	for name := range strings.FieldsSeq(string(names)) {
		m := citedADR.FindStringSubmatch(path.Base(name))
		if m == nil || path.Ext(name) != ".md" {
			continue
		}
		text, err := inRepo.Run(ctx, "show", "HEAD:"+name)
		if err != nil {
			return err
		}
		title, body, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
		known[m[1]] = s.add(strings.TrimLeft(title, "# "), body)
	}
	commits, err := readLog(ctx, repo, "-i", "-E", "--grep=adr[-_ ]?[0-9]", "--", ":!docs")
	for _, c := range commits {
		var helpful []int
		for _, m := range citedADR.FindAllStringSubmatch(c.message, -1) {
			if cited, ok := known[m[1]]; ok {
				helpful = append(helpful, cited)
			}
		}
		if subject, body := splitMessage(citedADR.ReplaceAllString(c.message, "")); len(helpful) > 0 {
			s.tasks = append(s.tasks, task{[forms]string{subject, subject + "\n\n" + body}, helpful, -1})
		}
	}
	return err
}
