package anchor

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"gitctx/plumbing/host"
)

// Tie is how a name in a page's prose leads to some code. Such an anchor is inferred
// anew each time and never pinned, so it finds a page but cannot make it stale.
type Tie int

// The ties, from none to the strongest.
const (
	Untied Tie = iota
	ByFolder
	BySymbol
	ByPath
)

// largestOutlined is the largest file whose symbols are matched against prose.
const largestOutlined = 256 << 10

// Infer returns a test of how a name leads to one of the files or folders, and a function
// to call when done. Renames are followed through that many commits, at the least.
// The test is not safe for concurrent use.
func Infer(ctx context.Context, h *host.Host, places []string, commits int) (test func(name string) Tie, done func()) {
	t, err := openTree(ctx, h)
	if err != nil {
		return func(string) Tie { return Untied }, func() {}
	}
	declared := sync.OnceValue(func() map[string]bool {
		symbols := map[string]bool{}
		for _, place := range places {
			if s, err := t.readDisk(place); err == nil && len(s.text) <= largestOutlined {
				s.addSymbols(symbols)
			}
		}
		return symbols
	})
	former := sync.OnceValue(func() []string { return t.formerNames(ctx, h, places, commits) })
	return func(name string) Tie {
		isPath := strings.Contains(name, "/")
		name = strings.TrimSuffix(name, "/")
		if tie := tieOf(name, places); tie != Untied {
			return tie
		}
		if !isPath && declared()[name] {
			return BySymbol
		}
		// Git is asked only about a name that could have been one of the places.
		mayHaveMoved := slices.ContainsFunc(places, func(place string) bool { return path.Ext(place) == path.Ext(name) }) && (isPath || path.Ext(name) != "")
		tie := Untied
		if isPath && slices.ContainsFunc(places, func(place string) bool { return endsWith(place, name) }) {
			tie = ByPath
		} else if mayHaveMoved || isPath && commits > RecentCommits {
			tie = tieOf(name, former())
		}
		// A name that is in use means what has it now.
		if tie != Untied && Exists(h.Root, name) {
			return Untied
		}
		return tie
	}, t.close
}

func tieOf(name string, places []string) (tie Tie) {
	for _, place := range places {
		if place != "." && Within(name, place) {
			return ByPath
		} else if Within(place, name) {
			tie = ByFolder
		}
	}
	return tie
}

func endsWith(file, ending string) bool {
	rest, ok := strings.CutSuffix(file, ending)
	return ok && strings.HasSuffix(rest, "/")
}

// addSymbols adds the ways in which prose may name what the file declares. A member
// needs its type, since many types have a "toString", unless its name is a long one.
func (s *codeFile) addSymbols(symbols map[string]bool) {
	o := s.nesting()
	if o.language.driver == "default" {
		return
	}
	file := path.Base(s.path)
	for n, line := range o.lines {
		if len(line.code) == 0 || o.lines[o.lines[line.parent].parent].parent != 0 {
			continue
		}
		d := o.declaration(n)
		if d.name == "" || d.keyword == "impl" {
			continue
		}
		outer, nested := o.owner(n)
		defines := d.keyword != "" || d.next == '(' && bytes.HasSuffix(line.code, []byte("{")) || d.next == '=' && len(d.receiver) == 0
		owners := d.receiver
		if nested {
			owners = []string{outer.name}
		}
		if !defines || nested && !isTypeKeyword(outer.keyword) {
			continue
		}
		if len(owners) == 0 || isTypeKeyword(d.keyword) || countWords(d.name) >= 3 {
			symbols[d.name] = true
			owners = append(owners, path.Base(path.Dir(s.path)), strings.TrimSuffix(file, path.Ext(file)))
		}
		for _, owner := range owners {
			symbols[owner+"."+d.name] = true
		}
	}
}

func countWords(identifier string) int {
	words, afterLower := 1+strings.Count(strings.Trim(identifier, "_"), "_"), false
	for _, r := range identifier {
		if afterLower && unicode.IsUpper(r) {
			words++
		}
		afterLower = unicode.IsLower(r)
	}
	return words
}
