// Package anchor ties a page to code. [Pin] records what a file, folder, range
// of lines or symbol holds, and [Judge] says what became of that content in the
// working tree. Both go by content, less white space; history only explains.
//
// Anchors come from other people's pages. They become paths only through
// [ParseTarget], and files are read only through an [os.Root].
package anchor

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"gitctx/plumbing/host"
)

const maxRefLength = 1000

// Kind is the shape of the code that an anchor names.
type Kind int

// The kinds of anchor, from the narrowest to the widest.
const (
	Symbol Kind = iota
	Lines
	File
	Folder
)

// Span is a range of lines, counted from 1, with both ends included.
type Span struct {
	Start int `json:"start,omitempty"`
	End   int `json:"end,omitempty"`
}

func (s Span) String() string {
	if s.Start == s.End {
		return strconv.Itoa(s.Start)
	}
	return fmt.Sprintf("%d-%d", s.Start, s.End)
}

// Distance counts the lines from line to the span: 0 inside it.
func (s Span) Distance(line int) int { return max(s.Start-line, line-s.End, 0) }

// Target is the parsed form of `path`, `dir/`, `path:10-40` or `path#Symbol`.
type Target struct {
	Kind   Kind
	Path   string // clean, inside the repository, with forward slashes
	Lines  Span
	Symbol string
}

// ParseTarget reads an anchor's ref without touching the disk.
func ParseTarget(ref string) (Target, error) {
	ref = strings.ReplaceAll(strings.TrimSpace(ref), `\`, "/")
	switch {
	case ref == "":
		return Target{}, errors.New("it is empty")
	case len(ref) > maxRefLength:
		return Target{}, fmt.Errorf("it is longer than %d characters", maxRefLength)
	case strings.ContainsFunc(ref, unicode.IsControl):
		return Target{}, errors.New("it contains a control character")
	}
	t := splitRef(ref)
	if t.Kind == Lines && (t.Lines.Start < 1 || t.Lines.End < t.Lines.Start) {
		return Target{}, errors.New("lines count from 1, and the first comes before the last")
	}
	if t.Kind == Symbol && t.Symbol == "" {
		return Target{}, errors.New(`no symbol follows "#"`)
	}
	return t.confined()
}

// FileTarget is [ParseTarget] for a plain file name, in which "#" and ":" mean nothing.
func FileTarget(name string) (Target, error) { return Target{Kind: File, Path: name}.confined() }

func (t Target) confined() (Target, error) {
	t.Path = path.Clean(t.Path)
	if !filepath.IsLocal(filepath.FromSlash(t.Path)) || hasDriveLetter(t.Path) {
		return Target{}, errOutside
	}
	for part := range strings.SplitSeq(t.Path, "/") {
		if strings.EqualFold(part, ".git") || strings.EqualFold(part, host.PagesFolder) {
			return Target{}, fmt.Errorf("%s holds no code of the repository", part)
		}
	}
	return t, nil
}

var errOutside = errors.New("it is outside the repository")

func hasDriveLetter(name string) bool { return len(name) > 2 && name[1:3] == ":/" }

func splitRef(ref string) Target {
	if i := strings.LastIndexAny(ref, ":#"); i > 0 {
		if span, ok := parseSpan(ref[i+1:]); ok {
			return Target{Kind: Lines, Path: ref[:i], Lines: span}
		}
	}
	// The first "#" of the last element: C#/a.cs has no symbol, a.ts#Cache.#evict has one.
	base := strings.LastIndexByte(ref, '/') + 1
	if name, symbol, ok := strings.Cut(ref[base:], "#"); ok && name != "" {
		return Target{Kind: Symbol, Path: ref[:base] + name, Symbol: strings.TrimSpace(symbol)}
	}
	if strings.HasSuffix(ref, "/") {
		return Target{Kind: Folder, Path: ref}
	}
	return Target{Kind: File, Path: ref}
}

// parseSpan reads 10, 10-40, and L10-L40 as code hosts write it in links.
func parseSpan(text string) (Span, bool) {
	first, last, isRange := strings.Cut(text, "-")
	if !isRange {
		last = first
	}
	start, startErr := strconv.ParseUint(strings.TrimPrefix(first, "L"), 10, 30)
	end, endErr := strconv.ParseUint(strings.TrimPrefix(last, "L"), 10, 30)
	return Span{int(start), int(end)}, startErr == nil && endErr == nil
}

// String is the ref as pages store it.
func (t Target) String() string {
	switch t.Kind {
	case Symbol:
		return t.Path + "#" + t.Symbol
	case Lines:
		return t.Path + ":" + t.Lines.String()
	case Folder:
		return t.Path + "/"
	default:
		return t.Path
	}
}
