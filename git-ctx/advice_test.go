package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Errors and docs name commands in backquotes. Each must exist, with its flags.
func TestSuggestedCommandsExist(t *testing.T) {
	root := rootCommand(newApp())
	root.InitDefaultHelpCmd()
	suggestion := regexp.MustCompile("`git ctx ([a-z][^`\"\n]*)")
	longFlag := regexp.MustCompile(` --([a-z][a-z-]+)`)
	checked := 0
	check := func(path, line string) {
		checked++
		command, _, err := root.Find(strings.Fields(line))
		if err != nil {
			t.Errorf("%s: `git ctx %s`: no such command", path, line)
			return
		}
		flags, _, _ := strings.Cut(line, " -- ")
		for _, flag := range longFlag.FindAllStringSubmatch(flags, -1) {
			if command.Flag(flag[1]) == nil && flag[1] != "help" {
				t.Errorf("%s: `git ctx %s`: no flag --%s", path, line, flag[1])
			}
		}
	}
	for _, dir := range []string{".", "../mcp-ctx", "../hooks", "../plumbing", "../docs"} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if ext := filepath.Ext(path); err != nil || ext != ".go" && ext != ".md" || strings.HasSuffix(path, "_test.go") {
				return err
			}
			text, err := os.ReadFile(path)
			for _, match := range suggestion.FindAllStringSubmatch(string(text), -1) {
				check(path, match[1])
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if checked == 0 {
		t.Error("found no suggestions to check")
	}
}
