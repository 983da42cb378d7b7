package main

import (
	"context"
	"encoding/csv"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type kind int

const (
	issues kind = iota
	commits
	documents
	code
	language // other than English
)

// sample is one project's text of one kind.
type sample struct {
	project string
	kind    kind
	text    string
}

const (
	minSample = 200 << 10
	maxSample = 2 << 20
)

func read(ctx context.Context, source string) ([]sample, error) {
	if strings.HasSuffix(source, ".csv") {
		return readIssues(source)
	}
	if strings.HasSuffix(source, ".txt") {
		text, err := os.ReadFile(source)
		return []sample{{source, language, string(text)}}, err
	}
	lines := []string{"grep", "-I", "-h", "-e", "", "HEAD", "--"}
	var samples []sample
	for kind, args := range map[kind][]string{
		commits:   {"log", "--no-merges", "-10000", "--format=%B"},
		documents: append(slices.Clip(lines), "*.md", "*.rst", "[0-9]*.txt", ":!*CHANGELOG*", ":!*changelog*", ":!*release*"),
		code:      append(slices.Clip(lines), "*.py", "*.js", "*.ts", "*.go", "*.rb", "*.rs", "*.java", "*.c"),
	} {
		text, err := exec.CommandContext(ctx, "git", append([]string{"-C", source}, args...)...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) { // 1: no such files
			return nil, err
		}
		if len(text) >= minSample {
			samples = append(samples, sample{source, kind, thin(string(text))})
		}
	}
	return samples, nil
}

// thin takes evenly spaced pieces of a long text.
func thin(text string) string {
	const piece = 4 << 10
	var kept strings.Builder
	for at := 0; at < len(text); at += max(piece, len(text)/(maxSample/piece)) {
		kept.WriteString(text[at:min(at+piece, len(text))] + "\n")
	}
	return kept.String()
}

func readIssues(path string) ([]sample, error) {
	const longest = 3000 // so that a few long logs do not stand for all issues
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	repo, title, body := slices.Index(rows[0], "repo"), slices.Index(rows[0], "title"), slices.Index(rows[0], "body")
	if min(repo, title, body) < 0 {
		return nil, errors.New("it needs the columns repo, title and body")
	}
	texts := map[string][]string{}
	for _, row := range rows[1:] {
		texts[row[repo]] = append(texts[row[repo]], row[title], row[body][:min(len(row[body]), longest)])
	}
	var samples []sample
	for project, parts := range texts {
		samples = append(samples, sample{project, issues, strings.Join(parts, "\n")})
	}
	return samples, nil
}
