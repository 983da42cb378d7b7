// Command demo plays the daily loop between two clones in a temporary folder,
// with the built binaries, real hook payloads and a real MCP client. It fails
// as soon as a step's result is wrong. Run it with `make demo`.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

func main() {
	bin := flag.String("bin", "bin", "the folder that holds git-ctx and mcp-ctx")
	keep := flag.Bool("keep", false, "keep the temporary folder, to look around in it")
	flag.Parse()
	if err := run(*bin, *keep); err != nil {
		fmt.Fprintln(os.Stderr, "\ndemo failed:", err)
		os.Exit(1)
	}
}

func run(bin string, keep bool) error {
	bin, err := filepath.Abs(bin)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "git-ctx-demo-")
	if err != nil {
		return err
	}
	s := &stage{dir: dir, bin: bin}
	play(s)
	s.close()
	if keep {
		fmt.Printf("\nThe clones are kept in %s\n", dir)
		return s.err
	}
	// A background fetch may still be writing there.
	for tries := 0; os.RemoveAll(dir) != nil && tries < 50; tries++ {
		time.Sleep(100 * time.Millisecond)
	}
	return s.err
}
