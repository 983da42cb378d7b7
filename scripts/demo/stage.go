package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// stage shows the steps and keeps the first failure. After it every step does
// nothing, so that the story needs no error handling.
type stage struct {
	dir, bin string
	scenes   int
	closers  []io.Closer
	err      error
}

func (s *stage) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *stage) close() {
	for _, c := range s.closers {
		_ = c.Close()
	}
}

func (s *stage) scene(title string) {
	s.scenes++
	s.say(heading, "\n%d. %s", s.scenes, title)
}

// The parameters of a terminal's graphics sequence.
const (
	heading = "1"
	action  = "36"
	aside   = "2"
	plain   = "0"
)

func (s *stage) say(style, format string, args ...any) {
	if s.err != nil {
		return
	}
	text := strings.ReplaceAll(fmt.Sprintf(format, args...), s.dir, "$DEMO")
	if term.IsTerminal(int(os.Stdout.Fd())) && os.Getenv("NO_COLOR") == "" {
		text = "\x1b[" + style + "m" + text + "\x1b[m"
	}
	fmt.Println(text)
}

// output is what a step answered.
type output struct {
	stage *stage
	text  string
}

func (o output) show() output {
	for line := range strings.Lines(o.text) {
		o.stage.say(plain, "%s", strings.TrimRight("     "+line, " \n"))
	}
	return o
}

// excerpt shows, of a long answer, the lines that have one of the parts. Each part must be there.
func (o output) excerpt(parts ...string) output {
	var kept strings.Builder
	skipping := false
	for line := range strings.Lines(o.text) {
		wanted := slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(line, part) })
		if wanted {
			kept.WriteString(line)
		} else if !skipping {
			kept.WriteString("...\n")
		}
		skipping = !wanted
	}
	output{o.stage, kept.String()}.show()
	return o.has(parts...)
}

func (o output) has(parts ...string) output {
	for _, part := range parts {
		if !strings.Contains(o.text, part) {
			o.stage.check(fmt.Errorf("expected %q in:\n%s", part, o.text))
		}
	}
	return o
}

func (o output) lacks(parts ...string) output {
	for _, part := range parts {
		if strings.Contains(o.text, part) {
			o.stage.check(fmt.Errorf("expected no %q in:\n%s", part, o.text))
		}
	}
	return o
}
