// Package testkit drives the built binaries as people and agents do: with real
// git, real remotes, a real MCP client and a real terminal. Start at [NewTeam].
//
// CTX_TEST_BIN names a folder of binaries to test instead of building them.
// CTX_TEST_RACE=1 builds them with the race detector.
package testkit

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Bin is the folder that holds git-ctx and mcp-ctx, built once per run.
func Bin(t testing.TB) string {
	t.Helper()
	dir, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

var build = sync.OnceValues(func() (string, error) {
	if dir := os.Getenv("CTX_TEST_BIN"); dir != "" {
		return filepath.Abs(dir)
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("find the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(module)))
	dependOnSources(root)

	// A fixed folder lets go skip the link when nothing changed.
	dir, race, cgo := filepath.Join(root, "bin", "test"), "-race=false", "CGO_ENABLED=0"
	if os.Getenv("CTX_TEST_RACE") == "1" {
		dir, race, cgo = filepath.Join(root, "bin", "race"), "-race", "CGO_ENABLED=1"
	}
	cmd := exec.Command("go", "build", race, "-ldflags=-s -w", "-o", dir+string(filepath.Separator), "./git-ctx", "./mcp-ctx")
	cmd.Dir, cmd.Env = root, append(os.Environ(), cgo)
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the binaries: %w\n%s", err, out)
	}
	return dir, nil
})

// dependOnSources lists the source folders, since `go test` replays a cached
// result unless something that the test itself opened has changed.
func dependOnSources(root string) {
	for _, dir := range []string{"git-ctx", "mcp-ctx", "hooks", "plumbing"} {
		_ = filepath.WalkDir(filepath.Join(root, dir), func(string, fs.DirEntry, error) error { return nil })
	}
}
