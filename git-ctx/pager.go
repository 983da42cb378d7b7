package main

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"gitctx/plumbing/sys/git"
)

// page is print for long output: on a terminal it goes through git's pager.
func (a *app) page(ctx context.Context, text string) {
	pager := ""
	if isTerminal(a.stdout) && text != "" {
		pager, _ = git.Inherit(".").Line(ctx, "var", "GIT_PAGER")
	}
	if pager == "" || pager == "cat" {
		a.print(text)
		return
	}
	cmd := a.userProgram(pager)
	cmd.Stdin = strings.NewReader(text)
	// Git's defaults, which the user's own values override.
	cmd.Env = append([]string{"LESS=FRX", "LV=-c"}, os.Environ()...)
	const notFound = 127
	if err := a.handOver(cmd); err != nil && (cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == notFound) {
		a.print(text)
	}
}

// userProgram prepares a pager or an editor, which git defines as shell text.
func (a *app) userProgram(shellText string, args ...string) *exec.Cmd {
	if len(args) > 0 {
		shellText += ` "$@"`
	}
	cmd := exec.Command("sh", append([]string{"-c", shellText, "git-ctx"}, args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = a.stdin, a.stdout, a.stderr
	return cmd
}

// handOver runs a program that owns the terminal, and so Ctrl-C, until it ends.
func (a *app) handOver(cmd *exec.Cmd) error {
	a.progress.clear()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	return cmd.Run()
}
