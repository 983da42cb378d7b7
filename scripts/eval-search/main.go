// Eval-search runs collections in BEIR's format through the built binaries, and
// prints nDCG@10 and recall@5 beside those of plain BM25.
//
//	eval-search [-bin DIR] COLLECTION...
//
// A collection is a folder with corpus.jsonl, queries.jsonl, and qrels/test.tsv
// or qrels.tsv. Tune on the odd queries only: the even ones are held out.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"gitctx/scripts/beir"
)

func main() {
	bin := flag.String("bin", "bin", "the folder that holds git-ctx and mcp-ctx")
	flag.Parse()
	if err := run(*bin, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "eval-search:", err)
		os.Exit(1)
	}
}

func run(bin string, dirs []string) error {
	if len(dirs) == 0 {
		return errors.New(`name one or more folders in BEIR's format, as in: make eval DATA="scifact cosqa"`)
	}
	bin, err := filepath.Abs(bin)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	for _, dir := range dirs {
		if err := evaluate(ctx, bin, dir); err != nil {
			return err
		}
	}
	return nil
}

func evaluate(ctx context.Context, bin, dir string) error {
	c, err := beir.Read(dir)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "eval-search-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	ours, err := rankByProduct(ctx, c, bin, scratch)
	if err != nil {
		return err
	}
	plain, err := rankByBM25(ctx, c, scratch)
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d documents, %d queries\n", filepath.Base(dir), len(c.Documents), len(c.Queries))
	fmt.Printf("%-18s %19s %19s\n", "", "nDCG@10", "recall@5")
	fmt.Printf("%-18s %9s %9s %9s %9s\n", "queries", "git-ctx", "BM25", "git-ctx", "BM25")
	for _, part := range []struct {
		name        string
		first, step int
	}{{"all", 0, 1}, {"odd (tuning)", 0, 2}, {"even (held out)", 1, 2}} {
		fmt.Printf("%-18s %9.3f %9.3f %9.3f %9.3f\n", part.name,
			mean(c, ndcg, ours, part.first, part.step), mean(c, ndcg, plain, part.first, part.step),
			mean(c, recall, ours, part.first, part.step), mean(c, recall, plain, part.first, part.step))
	}
	fmt.Println()
	return nil
}
