package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gitctx/plumbing/text/markdown"
)

func read(t *testing.T, name, text string) *Document {
	t.Helper()
	d, err := Read(name, []byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestEveryTemplateGivesTheSameFacts(t *testing.T) {
	const decision = "We sort parcels by postcode, at the depot."
	const md, rst, adoc = "\n\n## Decision\n\n" + decision, "\n\nDecision\n--------\n\n" + decision, "\n\n== Decision\n\n" + decision
	for name, text := range map[string]string{
		"keys.md":     "---\nStatus: accepted\ndate: 17 May 2022\ndecision-makers: [Ida Berg]\nsupersedes: ADR-3\n---\n# Sorting" + md,
		"lines.md":    "# Sorting\n\n- **Status:** ✅ Accepted\n- **Date**: May 17th, 2022\n- Authors:\n  - Ida Berg\n- Supercedes: ADR 003" + md,
		"side.md":     "# Sorting\n\n| Status | Accepted |\n|---|---|\n| **Date** | 17.05.2022 |\n| Author(s) | Ida Berg |\n| Replaces | [ADR-3](x.md) |" + md,
		"top.md":      "# Sorting\n\nStatus | Date | Deciders | Supersedes\n--|--|--|--\nAccepted | 2022/05/17 | Ida Berg | 0003" + md,
		"sections.md": "# Sorting\n\n## Date\n\n2022-05-17\n\n## Authors\n\n* Ida Berg\n\n## Status\n\n~~Proposed~~ Accepted\n\nSupersedes [3. Bins](x.md)" + md,
		"fields.rst":  "=======\nSorting\n=======\n\n:Status: Accepted\n:Date: 2022-05-17\n:Author: Ida\n   Berg\n:Replaces: :doc:`0003-bins`" + rst,
		"table.rst":   "Sorting\n=======\n\n========== ==========\nStatus     Accepted\nDate       2022-05-17\nAuthor     Ida Berg\nSupersedes 3\n========== ==========" + rst,
		"header.adoc": "= Sorting\nIda Berg\nv1.0, 2022-05-17\n:status: accepted\n:supersedes: xref:x.adoc[ADR 3]" + adoc,
		"table.adoc":  "= Sorting\n\n[cols=\"1,3\"]\n|===\n|Status\n|*Accepted*\n|Date\n|2022-05-17\n|Author\n|Ida Berg\n|Supersedes\n|ADR-3\n|===" + adoc,
	} {
		d := read(t, name, text)
		older, _ := d.Succession()
		got := fmt.Sprint(d.Summary(), " | ", d.Authors(), " | ", d.Dates().Created.Format(time.DateOnly))
		if got != "Sorting (accepted) — "+decision+" | Ida Berg | 2022-05-17" || len(older) == 0 || older[0].Number != 3 {
			t.Errorf("%s: %s, superseding %v\n%s", name, got, older, d.Page.Body)
		}
	}
}

func TestStatusAndSuccession(t *testing.T) {
	for text, want := range map[string]string{
		"Superceded by [7. Vans](0007-vans.md)":              "superseded [] [7]",
		"Accepted\n\nSuperseded by ADR-7 and ADR-8":          "superseded [] [7 8]",
		"Replaced by 0007-vans.md. See [9. Bikes](9.md)":     "superseded [] [7]",
		"Accepted. Supersedes ADR-2, see also [ADR-4](4.md)": "accepted [2] []",
		"Accepted, partially superseded by ADR-7":            "accepted [] []",
		"Accepted\n\nSupersedes parts of ADR-2":              "accepted [] []",
		"Rejected\n\nSupersedes ADR-2":                       "rejected [] []",
		"proposed | accepted | superseded by ADR-5":          " [] []",
		"- [ ] Accepted\n- [x] Rejected":                     "rejected [] []",
		"Superseded by 2021-03-04 changes":                   "superseded [] []",
	} {
		d := read(t, "a.md", "# Routes\n\n## Status\n\n"+text+"\n")
		var numbers [2][]int
		older, newer := d.Succession()
		for i, references := range [...][]Reference{older, newer} {
			for _, r := range references {
				numbers[i] = append(numbers[i], r.Number)
			}
		}
		if got := fmt.Sprint(d.Status(), " ", numbers[0], numbers[1]); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestADateIsReadOrReported(t *testing.T) {
	for _, text := range []string{"17-May-2022", "Tuesday, 17th of May, 2022", "2022.5.17", "5/17/2022", "17/05/2022", "2022年5月17日",
		"2022-05-17 09:30 CEST", "Tue, 17 May 2022 09:30:00 +0000", "20220517", "2022-05-17 (revised 2023-01-02)"} {
		if got := read(t, "a.md", "---\ncreated: "+text+"\n---\nText.").Dates(); got.Created.Format(time.DateOnly) != "2022-05-17" || got.Unread != "" {
			t.Errorf("%q: %+v", text, got)
		}
	}
	for _, text := range []string{"05/06/2022", "last spring", "2022-02-30"} {
		if got := read(t, "a.md", "Date: "+text).Dates(); got != (Dates{Unread: text}) {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func TestTheChosenOptionIsNeverRejected(t *testing.T) {
	const list, outcome = "\n\n* Vans\n* Cargo bikes\n  * cheap to run\n\n", "## Decision Outcome\n\n"
	for body, want := range map[string]string{
		"## Considered Options" + list + outcome + "Chosen option: \"Cargo bikes\", because\n\n* vans are slow": "Vans",
		"## Considered Alternatives" + list + outcome + "**Chosen option:** bikes, since vans are slow.":        "Vans",
		"## Alternatives" + list + "## Decision\n\nWe will use cargo bikes rather than vans.":                   "Vans",
		"## Options" + list + "## Decision\n\nWe go with option 2.":                                             "Vans",
		"## Considered Options" + list + outcome + "Chosen option: pedal power.":                                "",
		"## Alternatives" + list + outcome + "Chosen option: pedal power.":                                      "",
		"## Options" + list: "",
		"## Alternatives\n\n- Vans: slow.\n- Bikes (chosen): quick.":                                                                                                        "Vans: slow.",
		"## Alternatives\n\n### Option A: Vans\n\nSlow.\n\n### Option B: Bikes\n\n#### Pros\n\nQuick.\n\n## Decision\n\nOption B.":                                          "Option A: Vans: Slow.",
		"## Alternatives\n\n**Vans**\n\n- slow\n\n**Bikes**\n\n- quick\n\n## Decision\n\nWe chose bikes.":                                                                   "Vans: slow",
		"## Alternatives\n\n| Way | Note |\n|--|--|\n| Vans | slow |\n| Bikes | quick |\n\n## Decision\n\nWe chose bikes.":                                                  "Vans: slow",
		"## Considered Options\n\n* Vans\n* Vans with trailers\n\n" + outcome + "Chosen option: \"Vans\", because trailers jackknife.":                                      "Vans with trailers",
		"## Fleet Considered Options\n\nWe looked only at what we can lease.\n\nWheels:\n\n* Vans\n* Bikes\n\nShifts:\n\n* Day\n* Night\n\n" + outcome + "Bikes\n\n* quick": "Vans",
		"# Rejected parcels\n\nThey go back.\n\n## Notes\n\nNone.":                                                                                                          "",
	} {
		if got, _ := Rejected(markdown.Sections(body), ""); strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %q", body, got, want)
		}
	}
}

func TestSummaryKeepsAChoiceThatLeadsIntoAList(t *testing.T) {
	d := read(t, "a.md", "# Fleet\n\nThis document describes the fleet that we need.\n\n## Decision Outcome\n\nChosen option: \"2. Bikes\", because\n\n* they are quick\n* they park anywhere\n")
	if got := d.Summary(); got != `Fleet — Chosen option: "2. Bikes", because they are quick; they park anywhere.` {
		t.Error(got)
	}
}

func TestOtherFormatsBecomeMarkdown(t *testing.T) {
	for _, c := range [][3]string{
		{"a.rst", "Top\n###\n\nSee ``a.go`` and `the\nplan <b.rst>`_::\n\n    x = 1\n\n.. unsure\n\n#. One\n\n   * inner\n\n.. code-block:: go\n\n   f()\n\nEnd\n***\n",
			"# Top\n\nSee `a.go` and [the plan](b.rst):\n\n```\nx = 1\n```\n\n<!-- unsure -->\n\n1. One\n\n   - inner\n\n```go\nf()\n```\n\n## End\n"},
		{"a.adoc", "= Top\n:depot: Leeds\n\nIn *{depot}*, see <<b.adoc#x,the plan>>.\n// unsure\n\n* One\n** inner\n\n[source,go]\n----\n== f()\n----\n",
			"# Top\n\nIn **Leeds**, see [the plan](b.adoc).\n<!-- unsure -->\n\n- One\n   - inner\n\n```go\n== f()\n```\n"},
		{"a.mdc", "---\nglobs: *.go\npaths:\n  - **/*.ts\n---\nText.\n", "Text.\n"},
	} {
		if got := read(t, c[0], c[1]).Page.Body; got != c[2] {
			t.Errorf("%s:\n%s", c[0], got)
		}
	}
}

func TestNamesAreThoseThatLookLikeCode(t *testing.T) {
	got := Names("`Route.Plan()` and/or `maxStops` in src/route.go:12, `true`, `depot/bins`, [it](../../../go.mod), [page](../concepts/a.md),\n" +
		"https://example.com/o/r/blob/main/src/van.go#L3 <!-- `hidden/a.go` -->\n\n```\ncode/b.go\n```\n")
	if want := []string{"Route.Plan", "maxStops", "src/route.go", "depot/bins", "go.mod", "src/van.go"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"", "== ==\né  x", "+--+\n|", ".. list-table::\n\n  * \n  -", "|===\n", "----", "## Options\n\n|\n|-|\n|\n", "Status: superseded by [[", "- \n\n  ::\n\n    x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.md", "a.rst", "a.adoc"} {
			if d, err := Read(name, []byte(text)); err == nil {
				d.Succession()
				d.Dates()
				Names(d.Page.Body)
				Rejected(d.outline, d.Authors())
				if summary := d.Summary(); len([]rune(summary)) > maxSummary {
					t.Errorf("the summary is too long: %q", summary)
				}
			}
		}
	})
}
