//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"
)

// row collects the runs of one comparison.
type row struct {
	name        string
	target      float64
	ours, plain []time.Duration
	peak        int64
	connections int64
}

func printHeader(withConnections bool) {
	extra, rule := "", ""
	if withConnections {
		extra, rule = " Connections |", "---|"
	}
	fmt.Printf("| Operation | Ours | Baseline | Ratio | Target | Peak |%s\n|---|---|---|---|---|---|%s\n", extra, rule)
}

// pair runs both sides once, taking turns to go first.
func (f *fixture) pair(r *row, ours, plain func() sample) {
	sides := []func(){
		func() {
			f.link.restart()
			s := ours()
			r.ours, r.peak, r.connections = append(r.ours, s.took), max(r.peak, s.peak), max(r.connections, f.link.count())
		},
		func() { r.plain = append(r.plain, plain().took) },
	}
	if len(r.ours)%2 == 1 {
		slices.Reverse(sides)
	}
	for _, side := range sides {
		f.settle()
		side()
	}
}

// compare times one row, and prints it. Each side is told the run's number.
func (f *fixture) compare(name string, target float64, runs int, ours, plain func(run int) sample) {
	if !f.only.MatchString(name) {
		return
	}
	r := &row{name: name, target: target}
	for run := range runs {
		f.pair(r, func() sample { return ours(run) }, func() sample { return plain(run) })
	}
	f.print(r)
}

func (f *fixture) print(r *row) {
	ours, plain := median(r.ours), median(r.plain)
	ratio, verdict := float64(ours)/float64(plain), "-"
	if r.target > 0 {
		if verdict = fmt.Sprintf("%.1fx", r.target); ratio > r.target {
			verdict += " missed"
		}
	}
	fmt.Printf("| %s | %s | %s | %.2fx | %s | %s |", r.name, milliseconds(ours), milliseconds(plain), ratio, verdict, megabytes(r.peak))
	if f.link != nil {
		fmt.Printf(" %d |", r.connections)
	}
	fmt.Println()
}

// The targets hold at 10,000 pages. A store of 100 has them for sync and hooks, and
// a larger one is compared with the figures at 10,000.
func (f *fixture) target(atTenThousand float64) float64 {
	if f.size == 10000 {
		return atTenThousand
	}
	return 0
}

func (f *fixture) syncTarget(atTenThousand float64) float64 {
	if f.size <= 100 {
		return 2.5
	}
	return f.target(atTenThousand)
}

func (f *fixture) hookTarget(atTenThousand float64) float64 {
	if f.size > 10000 {
		return 0
	}
	return atTenThousand
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	}
	return fmt.Sprintf("%d ms", d.Milliseconds())
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return "-"
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}
