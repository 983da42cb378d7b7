// Eval-recall plays prompts through the real prompt hook, and prints how often the
// helpful page is given and how often anything is given wrongly, beside plain BM25.
//
//	eval-recall [-bin DIR] [-sizes 5,50] [-cases N] [-fit] NAME=KIND:PATH...
//
// The kinds of data are described in docs/performance.md. With -fit it runs in
// process, on the tuning half only, and also prints the weights that fit that half.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
)

func main() {
	bin := flag.String("bin", "bin", "the folder that holds git-ctx")
	sizes := flag.String("sizes", "5,50,500,5000", "the numbers of pages in a store")
	cases := flag.Int("cases", 100, "the most tasks to take from each set")
	fit := flag.Bool("fit", false, "fit the weights of the evidence")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	trials, err := planAll(ctx, flag.Args(), *sizes, *cases)
	if err == nil && *fit {
		err = tune(trials)
	} else if err == nil {
		err = evaluate(ctx, *bin, trials)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "eval-recall:", err)
		os.Exit(1)
	}
}

func planAll(ctx context.Context, arguments []string, sizes string, cases int) ([]trial, error) {
	sets := []*set{teamSet()}
	for _, argument := range arguments {
		s, err := readSet(ctx, argument)
		if err != nil {
			return nil, err
		}
		if len(s.tasks) == 0 {
			return nil, fmt.Errorf("%s: nothing in it cites anything else", argument)
		}
		fmt.Printf("%s: %d pages, %d tasks\n", s.name, len(s.pages), len(s.tasks))
		sets = append(sets, s)
	}
	var trials []trial
	for number := range strings.SplitSeq(sizes, ",") {
		size, err := strconv.Atoi(number)
		if err != nil || size < 1 {
			return nil, fmt.Errorf("%q is not a size", number)
		}
		for _, s := range sets {
			trials = append(trials, plan(s, sets, size, cases)...)
		}
	}
	return trials, nil
}

func evaluate(ctx context.Context, bin string, trials []trial) error {
	outcomes, err := playAll(ctx, bin, trials)
	if err != nil {
		return err
	}
	threshold := bestThreshold(outcomes)
	fmt.Printf("\nIn brackets: plain BM25, giving those of its first three that score over %.1f.\n", threshold)
	report("Tuning half", outcomes, tuning, threshold)
	report("Held-out half", outcomes, heldOut, threshold)
	return nil
}
