//go:build unix

// Command bench times the built binaries beside plain git doing the nearest
// job, interleaved in one run, and prints each ratio with its target.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

type options struct {
	bin, from, keep string
	commits, runs   int
	seed            uint64
	only            *regexp.Regexp
	latency         time.Duration
	everything      bool
	life            int
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.bin, "bin", "bin", "folder of the built binaries")
	sizes := flag.String("pages", "100,1000,10000", "store sizes")
	huge := flag.Bool("huge", false, "add 100,000 pages")
	flag.IntVar(&o.commits, "commits", 2000, "length of the history")
	flag.IntVar(&o.runs, "runs", 11, "runs of each row; the median counts")
	flag.Uint64Var(&o.seed, "seed", 1, "seed of the page generator")
	flag.StringVar(&o.from, "from", "", "take the pages' text from this folder of markdown")
	flag.StringVar(&o.keep, "keep", "", "build in this folder, keep it, and reuse its histories")
	only := flag.String("only", "", "time only the rows that match this regular expression")
	flag.DurationVar(&o.latency, "latency", 0, "time sync through a link with this round trip, such as 50ms, and count connections")
	flag.BoolVar(&o.everything, "everything", false, "time every other command, tool, hook and web view, once each")
	flag.IntVar(&o.life, "life", 0, "make this many single pushes and pulls, and compare the last with the first")
	flag.Parse()
	if *huge {
		*sizes += ",100000"
	}
	o.only = must(regexp.Compile(*only))
	o.bin = must(filepath.Abs(o.bin))

	dir := o.keep
	if dir == "" {
		dir = must(os.MkdirTemp("", "ctx-bench-"))
		defer os.RemoveAll(dir)
		interrupted := make(chan os.Signal, 1)
		signal.Notify(interrupted, os.Interrupt)
		go func() {
			<-interrupted
			_ = os.RemoveAll(dir)
			os.Exit(1)
		}()
	}
	for size := range strings.SplitSeq(*sizes, ",") {
		pages := must(strconv.Atoi(size))
		fmt.Printf("\n%d pages, %d commits\n\n", pages, o.commits)
		run(newFixture(must(filepath.Abs(dir)), pages, o))
	}
}

func run(f *fixture) {
	defer f.close()
	switch {
	case f.life > 0:
		longLife(f)
	case f.everything:
		everythingOnce(f)
	default:
		printHeader(f.link != nil)
		syncRows(f)
		if f.link == nil {
			readRows(f)
			hookRows(f)
		}
	}
}

// must ends the run at the first failure: a time for a failed command means nothing.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
