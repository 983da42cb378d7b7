//go:build hosts && linux

// Package hosts runs the real Claude Code, Codex CLI and Gemini CLI against a
// scripted model, and checks what that model is sent.
//
// HOSTS_DIR is where npm installs them. HOSTS_LOG names a folder that gets every request.
package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

const offlineMark = "CTX_TEST_OFFLINE"

// TestMain installs the hosts, and then runs the tests in a copy of itself that has no network but loopback.
func TestMain(m *testing.M) {
	if os.Getenv(offlineMark) != "" {
		exitOn(raiseLoopback())
		os.Exit(m.Run())
	}
	for _, h := range hosts {
		exitOn(h.install())
	}
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env, tests.Stdout, tests.Stderr = append(os.Environ(), offlineMark+"=1"), os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	exitOn(tests.Run())
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback)
}

func (h *host) folder() string {
	cache, _ := os.UserCacheDir()
	return filepath.Join(cmp.Or(os.Getenv("HOSTS_DIR"), filepath.Join(cache, "git-ctx-hosts")), h.name+"-"+h.version)
}

func (h *host) program() string { return filepath.Join(h.folder(), "node_modules", ".bin", h.name) }

func (h *host) install() error {
	if _, err := os.Stat(h.program()); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	out, err := exec.Command("npm", "install", "--no-audit", "--no-fund", "--prefix", h.folder(), h.npmPackage+"@"+h.version).CombinedOutput()
	if err != nil {
		return fmt.Errorf("install %s: %w\n%s", h.name, err, out)
	}
	return nil
}
