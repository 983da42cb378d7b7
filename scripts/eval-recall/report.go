package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"gitctx/plumbing/page"
)

// outcome is what one prompt got.
type outcome struct {
	set  string
	size int
	prompt
	given    []page.Slug
	baseline []scored
}

func (o outcome) givenByBaseline(threshold float64) (given []page.Slug) {
	for _, s := range o.baseline {
		if s.score > threshold {
			given = append(given, s.slug)
		}
	}
	return given
}

// counts reports whether a helpful page was given, or any page where the store has no helpful one.
func (o outcome) counts(given []page.Slug) bool {
	return slices.ContainsFunc(given, func(slug page.Slug) bool { return o.kind != answered || slices.Contains(o.helpful, slug) })
}

type rate struct{ yes, all int }

func (r *rate) add(yes bool) {
	if r.all++; yes {
		r.yes++
	}
}

func (r rate) percent() float64 { return 100 * float64(r.yes) / float64(r.all) }

// row is the rates of some outcomes, by kind.
type row struct {
	ours, baseline [kinds]rate
	unbounded      rate // BM25's first three, with no threshold
	items, spoke   int
}

func (r *row) add(o outcome, threshold float64) {
	r.ours[o.kind].add(o.counts(o.given))
	r.baseline[o.kind].add(o.counts(o.givenByBaseline(threshold)))
	if o.kind == answered {
		r.unbounded.add(o.counts(o.givenByBaseline(0)))
		r.items, r.spoke = r.items+len(o.given), r.spoke+min(len(o.given), 1)
	}
}

func (r *row) String() string {
	var text strings.Builder
	text.WriteString(fmt.Sprintf("%d\t", r.unbounded.all))
	for _, k := range []kind{answered, foreign, smallTalk, takenOut} {
		if r.ours[k].all > 0 {
			text.WriteString(fmt.Sprintf("%.1f (%4.1f)", r.ours[k].percent(), r.baseline[k].percent()))
		}
		text.WriteString("\t")
	}
	return text.String() + fmt.Sprintf("%.1f\t%.1f\t", r.unbounded.percent(), float64(r.items)/float64(max(r.spoke, 1)))
}

// report prints the rates by size of store, by set, and over all.
func report(title string, outcomes []outcome, h half, threshold float64) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Printf("\n%s\n", title)
	fmt.Fprintln(table, "store\tprompts\ttasks\thelpful given %\tother project %\tsmall talk %\tanswer taken out %\tBM25 top 3 %\titems\t")
	for _, groupOf := range []func(outcome) string{
		func(o outcome) string { return fmt.Sprintf("%d pages", o.size) },
		func(o outcome) string { return o.set },
		func(outcome) string { return "all" },
	} {
		var groups []string
		rows := map[string]*[forms]row{}
		for _, o := range outcomes {
			if group := groupOf(o); o.half == h {
				if rows[group] == nil {
					groups, rows[group] = append(groups, group), new([forms]row)
				}
				rows[group][o.form].add(o, threshold)
			}
		}
		for _, group := range groups {
			for f, name := range [forms]string{"short", "long"} {
				if r := &rows[group][f]; r.unbounded.all > 0 {
					fmt.Fprintf(table, "%s\t%s\t%s\n", group, name, r)
				}
			}
		}
	}
	_ = table.Flush()
}
