package main

import (
	"context"
	"os"
	"strings"

	"gitctx/plumbing/sys/git"
)

// color is the parameter of a terminal's graphics sequence.
type color string

const (
	bold   color = "1"
	red    color = "31"
	green  color = "32"
	yellow color = "33"
	cyan   color = "36"
)

// useColor follows NO_COLOR, color.ctx and color.ui, on a terminal only.
func (a *app) useColor(ctx context.Context) bool {
	if a.colored == nil {
		answer := ""
		if a.onTerminal() && os.Getenv("NO_COLOR") == "" {
			answer, _ = git.Inherit(".").Line(ctx, "config", "--get-colorbool", "color.ctx", "true")
		}
		a.colored = new(answer == "true")
	}
	return *a.colored
}

// paint colours text when colour is on.
func (a *app) paint(ctx context.Context, c color, text string) string {
	if c == "" || !a.useColor(ctx) {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[m"
}

// paintLines gives each line the colour that pick chooses for it, if any.
func (a *app) paintLines(ctx context.Context, text string, pick func(line string) color) string {
	if !a.useColor(ctx) {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = a.paint(ctx, pick(line), line)
	}
	return strings.Join(lines, "\n")
}

// diffColor picks git's colours for the lines of a diff.
func diffColor(line string) color {
	switch {
	case strings.HasPrefix(line, "+"):
		return green
	case strings.HasPrefix(line, "-"):
		return red
	case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, "~"):
		return cyan
	}
	return ""
}

// syncColor picks colours for the rows of a push or a pull.
func syncColor(line string) color {
	label, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	switch label {
	case "[NEW]":
		return green
	case "[EDIT]", "[MERGED]":
		return yellow
	case "[DELETE]":
		return red
	}
	return ""
}
