package git

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// leaveTerminal keeps git away from our console, so that ssh cannot prompt.
func leaveTerminal(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

func terminate(cmd *exec.Cmd) error { return cmd.Process.Kill() }
