//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// leaveTerminal gives git its own session: ssh cannot open /dev/tty to prompt,
// and git can be stopped together with its children.
func leaveTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// terminate asks rather than kills, so that git removes its lock files.
func terminate(cmd *exec.Cmd) error {
	if cmd.SysProcAttr != nil {
		return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
	}
	return cmd.Process.Signal(syscall.SIGTERM)
}
