package main

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// readIssues takes a folder of issues as GitHub's API gives them, whose file names
// sort by age. Each is a page, and one that cites an earlier issue is a task too.
func (s *set) readIssues(dir string) error {
	paths, err := filepath.Glob(filepath.Join(dir, "*.json"))
	known := map[string]int{}
	for _, path := range paths {
		var issue struct {
			Number      int
			Title, Body string
			PullRequest *struct{} `json:"pull_request"`
		}
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, &issue)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if issue.PullRequest != nil || len(strings.Fields(issue.Body)) < 20 {
			continue
		}
		var helpful []int
		for _, m := range citedNumber.FindAllStringSubmatch(issue.Body, -1) {
			if earlier, ok := known[m[1]]; ok {
				helpful = append(helpful, earlier)
			}
		}
		title, body := citedNumber.ReplaceAllString(issue.Title, ""), citedNumber.ReplaceAllString(issue.Body, "")
		own := s.add(title, body)
		s.addTask(title, body, own, helpful)
		known[strconv.Itoa(issue.Number)] = own
	}
	return err
}

// readDuplicates takes NAME.csv of GitBugs, with NAME-combined.csv beside it. A report
// that was closed as the duplicate of an earlier one, or the reverse, is a task.
func (s *set) readDuplicates(path string) error {
	reports, err := readTable(path)
	if err != nil {
		return err
	}
	links, err := readTable(strings.TrimSuffix(path, ".csv") + "-combined.csv")
	if err != nil {
		return err
	}
	known := map[string]int{}
	for _, r := range reports {
		known[r["Issue id"]] = s.add(r["Summary"], r["Description"])
	}
	for _, link := range links {
		own, ok := known[link["Issue id"]]
		var helpful []int
		for id := range strings.SplitSeq(link["Duplicate id"], ", ") {
			if other, found := known[id]; ok && found && id < link["Issue id"] && s.pages[other].Summary != s.pages[own].Summary {
				helpful = append(helpful, other)
			}
		}
		s.addTask(s.pages[own].Summary, s.pages[own].Body, own, helpful)
	}
	return nil
}

func readTable(path string) ([]map[string]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	var table []map[string]string
	for _, row := range rows[1:] {
		named := map[string]string{}
		for i, column := range rows[0] {
			named[column] = row[i]
		}
		table = append(table, named)
	}
	return table, nil
}
