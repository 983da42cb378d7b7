package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/parallel"
)

func playAll(ctx context.Context, bin string, trials []trial) ([]outcome, error) {
	program, err := filepath.Abs(filepath.Join(bin, "git-ctx"))
	if err != nil {
		return nil, err
	}
	outcomes := make([][]outcome, len(trials))
	err = parallel.Do(ctx, len(trials), runtime.NumCPU(), func(jobs iter.Seq[int]) error {
		root, err := os.MkdirTemp("", "eval-recall-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(root)
		p := project{program: program, root: root}
		if _, err := git.In(root).Run(ctx, "init", "--quiet"); err != nil {
			return err
		}
		if _, err := p.run(ctx, nil, "init", "--local", "--no-hooks", "--no-mcp"); err != nil {
			return err
		}
		for job := range jobs {
			if outcomes[job], err = p.play(ctx, trials[job]); err != nil {
				return err
			}
		}
		return nil
	})
	return slices.Concat(outcomes...), err
}

// project is a repository whose pages are replaced for each trial.
type project struct {
	program, root string
	sessions      int
}

func (p *project) run(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, p.program, args...)
	command.Dir, command.Stdin, command.Stderr = p.root, bytes.NewReader(input), &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git ctx %s: %w\n%s", args[0], err, &stderr)
	}
	return output, nil
}

func (p *project) play(ctx context.Context, t trial) ([]outcome, error) {
	if err := p.fill(ctx, t.pages); err != nil {
		return nil, err
	}
	baseline := newBaseline(t.pages)
	var outcomes []outcome
	for _, asked := range t.prompts {
		said, err := p.submit(ctx, asked.text)
		if err != nil {
			return nil, err
		}
		words := strings.FieldsFunc(said, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		var given []page.Slug
		for _, stored := range t.pages {
			if slices.Contains(words, string(stored.Slug)) {
				given = append(given, stored.Slug)
			}
		}
		outcomes = append(outcomes, outcome{t.set, t.size, asked, given, baseline.best(asked.text)})
	}
	return outcomes, nil
}

func (p *project) fill(ctx context.Context, pages []page.Page) error {
	store := filepath.Join(p.root, host.PagesFolder)
	folder := filepath.Join(store, page.Concept.Dir())
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, next := range pages {
		if err := os.WriteFile(filepath.Join(store, next.Path()), next.Bytes(), 0o644); err != nil {
			return err
		}
	}
	// A search brings the index up to date.
	_, err := p.run(ctx, nil, "search", "--json", string(pages[0].Slug))
	return err
}

// submit gives what the hook adds to the first prompt of a Claude Code session.
func (p *project) submit(ctx context.Context, text string) (string, error) {
	p.sessions++
	payload, err := json.Marshal(map[string]string{
		"hook_event_name": "UserPromptSubmit", "session_id": fmt.Sprintf("%08d", p.sessions), "cwd": p.root, "prompt": text,
	})
	if err != nil {
		return "", err
	}
	output, err := p.run(ctx, payload, "capture", "turn")
	if err != nil || len(bytes.TrimSpace(output)) == 0 {
		return "", err
	}
	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	err = json.Unmarshal(output, &answer)
	return answer.HookSpecificOutput.AdditionalContext, err
}
