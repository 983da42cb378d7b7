// Package recall decides what an agent is handed without asking: the index, then the few
// pages that each moment calls for, or none. A [Site] makes a [Cue] of the moment,
// [Weigh] judges the pages by it, and an [Agent] is given those that it does not know.
package recall

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/host/session"
	"gitctx/plumbing/text/search"
	"gitctx/plumbing/text/shell"
)

// Moment is a point in a session at which pages may help.
type Moment string

// The moments.
const (
	Starting   Moment = "start"
	Prompted   Moment = "prompt"
	Delegating Moment = "subagent"
	Reading    Moment = "read"
	Editing    Moment = "edit"
	Failing    Moment = "failure"
)

const (
	mostPlaces  = 20
	mostGuesses = 100 // of what may be a path, in one cue
	// Of a long text only the ends are read: they hold the request, and a log's error.
	textEnd   = 16 << 10
	outputEnd = 600
	// largestEdited is the largest file that is searched for the lines of an edit.
	largestEdited = 1 << 20
)

// Cue is what is known at a moment.
type Cue struct {
	Moment Moment
	Text   string
	Places []anchor.Target
	// OnlyQuotes means that Text may be no error at all, and counts only where a page repeats it.
	OnlyQuotes bool
}

// Paths names the files of the cue.
func (c Cue) Paths() (paths []string) {
	for _, place := range c.Places {
		if place.Kind == anchor.File {
			paths = append(paths, place.Path)
		}
	}
	return paths
}

// Site is the folder that an agent works in. It makes cues of what the agent does there.
type Site struct {
	Host *host.Host
	Dir  string
}

// In gives the site of a command that names its own folder.
func (s Site) In(dir string) Site {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(s.Dir, dir)
	}
	return Site{s.Host, dir}
}

// Task is the cue of a prompt or a subagent's task: its words, and the files that it names.
func (s Site) Task(moment Moment, text string, attached ...string) Cue {
	cue := Cue{Moment: moment, Text: ends(session.Spoken(text))}
	for _, path := range attached[:min(len(attached), mostPlaces)] {
		s.add(&cue, path, anchor.Span{})
	}
	guessed := map[string]bool{}
	for word := range strings.FieldsFuncSeq(cue.Text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`(),;<>", r) }) {
		word = strings.TrimRight(strings.TrimPrefix(word, "@"), ".:?!")
		if !strings.ContainsAny(word, "./") || guessed[word] || len(guessed) == mostGuesses {
			continue
		}
		guessed[word] = true
		name, lines := splitLines(word)
		// A stack frame from a container or a build server has another root than ours.
		for more := true; more && !s.add(&cue, name, lines) && !s.add(&cue, filepath.Join(s.Host.Root, name), lines); {
			_, name, _ = strings.Cut(name, "/")
			more = strings.Contains(name, "/") && strings.Count(name, "/") < 20
		}
	}
	return cue
}

// splitLines takes PATH:LINE, PATH:LINE:COLUMN, PATH:FROM-TO and PATH#L10-L20.
func splitLines(word string) (name string, lines anchor.Span) {
	base := strings.LastIndexAny(word, `/\`) + 1
	at := strings.IndexAny(word[base:], ":#")
	if at < 0 {
		return word, lines
	}
	name, rest := word[:base+at], word[base+at:]
	if numbers := strings.FieldsFunc(rest, func(r rune) bool { return !unicode.IsDigit(r) }); len(numbers) > 0 {
		lines.Start, _ = strconv.Atoi(numbers[0])
		if lines.End = lines.Start; len(numbers) > 1 && strings.Contains(rest, "-") {
			lines.End, _ = strconv.Atoi(numbers[1])
		}
	}
	return name, lines
}

// Read is the cue of a file that is shown, or some lines of it.
func (s Site) Read(path string, lines anchor.Span) Cue {
	cue := Cue{Moment: Reading}
	s.add(&cue, path, lines)
	return cue
}

// Edit is the cue of files, which need not exist yet, in which old is about to become text.
func (s Site) Edit(paths []string, old, text string) Cue {
	cue := Cue{Moment: Editing, Text: ends(text)}
	for _, path := range paths[:min(len(paths), mostPlaces)] {
		if name, inside := s.Host.CodePath(s.Dir, path); inside {
			cue.Places = append(cue.Places, anchor.Target{Kind: anchor.File, Path: name, Lines: s.find(name, old)})
		}
	}
	return cue
}

func (s Site) find(name, text string) anchor.Span {
	path := filepath.Join(s.Host.Root, name)
	if info, err := os.Stat(path); text == "" || err != nil || !info.Mode().IsRegular() || info.Size() > largestEdited {
		return anchor.Span{}
	}
	content, _ := os.ReadFile(path)
	before, _, found := strings.Cut(string(content), text)
	if !found {
		return anchor.Span{}
	}
	start := strings.Count(before, "\n") + 1
	return anchor.Span{Start: start, End: start + strings.Count(text, "\n")}
}

// Outcome is how a command ended, as far as its host tells.
type Outcome int

// The outcomes.
const (
	Untold Outcome = iota
	Succeeded
	Failed
)

// Command gives the cues of a shell command that has run: its error, if any, and the files that it showed.
func (s Site) Command(line, output string, outcome Outcome) (cues []Cue) {
	command := shell.Parse(line)
	if outcome == Failed || !command.OnlyShows && (outcome == Untold || command.HidesStatus) {
		errorLines := strings.Join(search.ErrorLines(output), "\n")
		cues = append(cues, Cue{Moment: Failing, Text: errorLines})
		// A message need not call itself an error, but it stands near the end.
		if last := output[max(len(output)-outputEnd, 0):]; !command.OnlyShows && (outcome == Failed || errorLines != "") {
			cues = append(cues, Cue{Moment: Failing, Text: last, OnlyQuotes: true})
		}
	}
	shown := Cue{Moment: Reading}
	for _, file := range command.Files[:min(len(command.Files), mostGuesses)] {
		lines := anchor.Span{Start: file.Start, End: file.End}
		// A host may report the folder that the command's own `cd` has left it in.
		if s.add(&shown, file.Path, lines) || s.add(&shown, filepath.Join(s.Host.Root, file.Path), lines) {
			continue
		}
		if name, inside := s.Host.CodePath(s.Dir, file.Path); inside && !strings.ContainsAny(filepath.Dir(name), "*?[") {
			matches, _ := filepath.Glob(filepath.Join(s.Host.Root, name))
			for _, match := range matches[:min(len(matches), mostPlaces)] {
				s.add(&shown, match, lines)
			}
		}
	}
	return append(cues, shown)
}

// add takes a path that names a file or folder of the work tree.
func (s Site) add(cue *Cue, path string, lines anchor.Span) bool {
	name, inside := s.Host.CodePath(s.Dir, path)
	if !inside {
		return false
	}
	info, err := os.Stat(filepath.Join(s.Host.Root, name))
	if err != nil {
		return false
	}
	place := anchor.Target{Kind: anchor.File, Path: name, Lines: lines}
	if info.IsDir() {
		place = anchor.Target{Kind: anchor.Folder, Path: name}
	}
	if len(cue.Places) < mostPlaces && !slices.Contains(cue.Places, place) {
		cue.Places = append(cue.Places, place)
	}
	return true
}

func ends(text string) string {
	if len(text) <= 2*textEnd {
		return text
	}
	return text[:textEnd] + "\n" + text[len(text)-textEnd:]
}
