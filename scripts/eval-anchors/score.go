package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"

	"gitctx/plumbing/host"
	"gitctx/plumbing/host/anchor"
	"gitctx/plumbing/page"
)

// method is one way of anchoring the drawn functions.
type method struct {
	name      string
	functions []function
	anchors   []page.Anchor
	refused   int
}

func pinAll(ctx context.Context, repo *host.Host, drawn []function, verbose bool) []method {
	symbols, lines := method{name: "path#Symbol"}, method{name: "path:10-40"}
	for _, f := range drawn {
		for m, ref := range map[*method]string{&symbols: f.file + "#" + f.name, &lines: fmt.Sprintf("%s:%d-%d", f.file, f.start, f.end)} {
			if pinned, err := anchor.Pin(ctx, repo, []string{ref}); err == nil {
				m.functions, m.anchors = append(m.functions, f), append(m.anchors, pinned...)
			} else if m.refused++; verbose {
				fmt.Println(err)
			}
		}
	}
	shallow := symbols
	shallow.name, shallow.anchors = "path#Symbol, no pinned commit", slices.Clone(symbols.anchors)
	for i := range shallow.anchors {
		shallow.anchors[i].Commit = ""
	}
	return []method{symbols, lines, shallow}
}

type ratio struct{ hits, of int }

func (r *ratio) count(hit bool) {
	if r.of++; hit {
		r.hits++
	}
}

func (r ratio) percent() float64 { return 100 * float64(r.hits) / float64(r.of) }

func (r ratio) String() string {
	if r.of == 0 {
		return "-"
	}
	return fmt.Sprintf("%d/%d (%.1f%%)", r.hits, r.of, r.percent())
}

type score struct{ flagged, falseAlarms, placed ratio }

func (s *score) count(survived, stale bool) {
	if survived {
		s.falseAlarms.count(stale)
	} else {
		s.flagged.count(stale)
	}
}

func compare(ctx context.Context, repo *host.Host, methods []method, old, later *revision, verbose bool) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "anchor\tchanged and flagged\tfalse alarms\tsurvivors at the right lines\trefused")
	var missed error
	for _, m := range methods {
		verdicts, err := anchor.Judge(ctx, repo, m.anchors)
		if err != nil {
			return err
		}
		var s score
		for i, v := range verdicts {
			survivors := old.survivors(m.functions[i], later)
			survived := len(survivors) > 0
			placed := slices.ContainsFunc(survivors, func(f function) bool { return f.file == v.Path && f.start == v.Start && f.end == v.End })
			s.count(survived, v.State.Stale())
			if survived {
				s.placed.count(placed)
			}
			if verbose && (survived == v.State.Stale() || survived && !placed) {
				fmt.Printf("%s: %s is %s at %s; survived: %v\n", m.name, v.Ref, v.State, v.Where(), survived)
			}
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%d\n", m.name, s.flagged, s.falseAlarms, s.placed, m.refused)
		if s.flagged.percent() < 98 || s.falseAlarms.percent() > 2 {
			missed = errors.Join(missed, fmt.Errorf("%s misses the target: 98%% flagged, 2%% false alarms", m.name))
		}
	}
	var baseline score
	for _, f := range methods[0].functions {
		baseline.count(len(old.survivors(f, later)) > 0, old.files[f.file] != later.files[f.file])
	}
	_, _ = fmt.Fprintf(table, "baseline: the file changed\t%s\t%s\t-\t-\n", baseline.flagged, baseline.falseAlarms)
	if baseline.flagged.of == 0 {
		missed = errors.New("none of the functions changed: choose an older commit with -from")
	}
	return errors.Join(table.Flush(), missed)
}
