package anchor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitctx/plumbing/host"
	"gitctx/plumbing/page"
	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/lists"
)

// MaxPerPage is the number of anchors that one page may have.
const MaxPerPage = 100

const pinFix = "name code by its path from the top of the repository: FILE, DIR/, FILE:10-40 or FILE#Symbol"

// Pin records what each ref holds in the working tree now. Refs start at the
// top of the repository, or are absolute. One that names no code is an error.
func Pin(ctx context.Context, h *host.Host, refs []string) ([]page.Anchor, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	if len(refs) > MaxPerPage {
		return nil, fault.New(fault.Failed, "anchor a folder, or split the page",
			"%d code anchors are more than the %d that a page may have", len(refs), MaxPerPage)
	}
	t, err := openTree(ctx, h)
	if err != nil {
		return nil, err
	}
	defer t.close()
	go t.head()
	refuse := func(ref string, cause error) error {
		return fault.New(fault.Failed, pinFix, "cannot anchor to %.200q: %w", ref, cause)
	}
	targets := make([]Target, len(refs))
	for i, ref := range refs {
		if ref = strings.TrimSpace(ref); ref != "" {
			ref = Relative(h.Root, h.Root, ref)
		}
		if targets[i], err = ParseTarget(ref); err != nil {
			return nil, refuse(refs[i], err)
		}
	}
	ignored := make(chan []string, 1)
	go func() { ignored <- t.ignored(ctx, targets) }()
	var anchors []page.Anchor
	for i, target := range targets {
		f, err := t.pin(ctx, &target)
		if err != nil {
			return nil, refuse(refs[i], err)
		}
		anchors = lists.AppendNew(anchors, page.Anchor{Ref: target.String(), Commit: t.head(), Fingerprint: f.String()})
	}
	if names := <-ignored; len(names) > 0 {
		return nil, refuse(strings.TrimPrefix(names[0], "./"), errors.New("git ignores it, so teammates will not have it"))
	}
	return anchors, nil
}

func (t *tree) ignored(ctx context.Context, targets []Target) []string {
	var input strings.Builder
	for _, target := range targets {
		// This command has no literal mode; after "./" a colon is no magic.
		input.WriteString("./" + target.Path + "\x00")
	}
	// It fails when nothing is ignored, and for a path in a submodule.
	names, _ := t.git.WithEnv("GIT_LITERAL_PATHSPECS=0").WithInput(strings.NewReader(input.String())).
		List(ctx, "check-ignore", "-z", "--stdin")
	return names
}

// pin corrects the target where the disk knows better: a folder without its
// slash, or a file with one.
func (t *tree) pin(ctx context.Context, target *Target) (fingerprint, error) {
	s, err := t.read(ctx, target.Path)
	switch {
	case errors.Is(err, errIsFolder) && target.Kind >= File:
		target.Kind = Folder
		f, err := t.folder(ctx, target.Path)
		if err == nil && f.size == 0 {
			err = errors.New("the folder has no files that git would track")
		}
		return f, err
	case err != nil:
		return fingerprint{}, err
	case target.Kind >= File:
		target.Kind = File
		return fileFingerprint(s), nil
	case target.Kind == Lines:
		if target.Lines.End > s.lineCount() {
			return fingerprint{}, fmt.Errorf("the file has %d line(s)", s.lineCount())
		}
		span := s.trim(target.Lines)
		if s.blank(span.Start) {
			return fingerprint{}, errors.New("those lines are blank")
		}
		return fingerprintOf(s, span), nil
	}
	found, err := t.headers.definitions(ctx, s, target.Symbol)
	switch {
	case err != nil:
		return fingerprint{}, err
	case len(found) == 0:
		return fingerprint{}, fmt.Errorf("%s defines no symbol %s", target.Path, target.Symbol)
	case len(found) > 1:
		return fingerprint{}, fmt.Errorf("%s is defined more than once; use one of %s", target.Symbol, choices(*target, found))
	}
	return fingerprintOf(s, found[0].span), nil
}

func fileFingerprint(s *codeFile) fingerprint {
	f := fingerprint{digest: digestOf(s.dense), size: len(s.dense), copies: 1}
	f.head, f.tail = s.from(1, f.edge()), s.upTo(s.lineCount(), f.edge())
	return f
}

func choices(target Target, found []definition) string {
	_, name := splitSymbol(target.Symbol)
	var refs []string
	for _, d := range found[:min(len(found), 5)] {
		choice := Target{Kind: Symbol, Path: target.Path, Symbol: d.owner + "." + name}
		if d.owner == "" || slices.ContainsFunc(found, func(other definition) bool { return other != d && other.owner == d.owner }) {
			choice = Target{Kind: Lines, Path: target.Path, Lines: d.span}
		}
		refs = append(refs, choice.String())
	}
	return strings.Join(refs, ", ")
}
