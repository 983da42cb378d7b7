// Command mcp-ctx serves a project's pages to a coding agent over MCP, on
// standard input and output. Each tool has one file; server.go lists them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/mark3labs/mcp-go/server"

	"gitctx/plumbing/sys/fault"
	"gitctx/plumbing/sys/files"
	"gitctx/plumbing/sys/git"
	"gitctx/plumbing/sys/version"
)

func main() { os.Exit(run()) }

func run() int {
	dir := flag.String("C", "", "serve the project around `DIR`, not the one around the working directory")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		fmt.Fprintf(os.Stderr, "error: unexpected argument %q\n", flag.Arg(0))
		flag.Usage()
		return int(fault.Usage)
	case *showVersion:
		fmt.Println("mcp-ctx", version.Name())
		return 0
	}

	if os.Getenv("GEMINI_CLI") != "" {
		git.UnsetBlankVariables()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	c := newConnection(files.FromURIPath(*dir), newInput(os.Stdin, os.Stdout))
	defer c.close()
	if err := server.NewStdioServer(c.server).Listen(ctx, c.input, os.Stdout); err != nil && !errors.Is(err, context.Canceled) {
		fmt.Fprintln(os.Stderr, "error:", err)
		return int(fault.Failed)
	}
	return 0
}
