// Common-words makes the table of how rare each term is outside any one project.
//
//	common-words -o FILE SOURCE...
//
// A source is a git repository, whose commit messages, documents and code are
// read; a .csv file of issues, with the columns repo, title and body; or a .txt
// file of prose in a language other than English.
// The sources of the committed table are listed in docs/performance.md.
package main

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"gitctx/plumbing/text/search"
)

const (
	passageWords = 100
	// minProjects keeps one project's own names out of the table.
	minProjects = 2
	choreRarity = 2
)

// chores are words that people say to an agent all day, and seldom write down.
// The list was written by a model.
//
//go:embed chores.txt
var chores string

func main() {
	output := flag.String("o", "", "the table to write")
	flag.Parse()
	if err := run(context.Background(), *output, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "common-words:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, output string, sources []string) error {
	if output == "" || len(sources) == 0 {
		return errors.New("usage: common-words -o FILE SOURCE [SOURCE...]")
	}
	var samples []sample
	for _, source := range sources {
		found, err := read(ctx, source)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		samples = append(samples, found...)
	}
	isEnglish := func(s sample) bool { return s.kind != language }
	found := rarities(slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return !isEnglish(s) }))
	addLanguages(found, slices.DeleteFunc(slices.Clone(samples), isEnglish))
	addChores(found)
	table := search.EncodeRarities(found)
	fmt.Printf("%d terms from %d samples\n", len(table)/4, len(samples))
	return os.WriteFile(output, table, 0o644)
}

// rarities takes each term where it is most common: in issues, commits, documents
// or code. Within such a kind it takes the square of the mean root over projects,
// so that a word which only one project uses, however often, stays rare.
func rarities(samples []sample) map[string]float64 {
	roots, counts, projects := map[kind]map[string]float64{}, map[kind]float64{}, map[string]map[string]bool{}
	for _, s := range samples {
		if counts[s.kind]++; roots[s.kind] == nil {
			roots[s.kind] = map[string]float64{}
		}
		for term, share := range shares(s.text) {
			if roots[s.kind][term] += math.Sqrt(share); projects[term] == nil {
				projects[term] = map[string]bool{}
			}
			projects[term][s.project] = true
		}
	}
	found := map[string]float64{}
	for kind, sums := range roots {
		for term, sum := range sums {
			if len(projects[term]) >= minProjects {
				lower(found, term, -2*math.Log(sum/counts[kind]))
			}
		}
	}
	return found
}

// addLanguages adds the everyday words of other languages, unless English has a use for them.
func addLanguages(found map[string]float64, samples []sample) {
	const minShare, usedInEnglish = 0.01, 8
	english := maps.Clone(found)
	for _, s := range samples {
		for term, share := range shares(s.text) {
			if rarity, ok := english[term]; share >= minShare && (!ok || rarity > usedInEnglish) {
				lower(found, term, -math.Log(share))
			}
		}
	}
}

func addChores(found map[string]float64) {
	for word := range strings.FieldsSeq(chores) {
		lower(found, search.Normalize(word), choreRarity)
	}
}

func lower(found map[string]float64, term string, rarity float64) {
	if known, ok := found[term]; !ok || rarity < known {
		found[term] = rarity
	}
}

// shares gives, for each term, the share of the text's passages that have it.
func shares(text string) map[string]float64 {
	var vocabulary search.Vocabulary
	var having, lastSeen []int // by term number
	words := 0
	search.Scan(text, func(t search.Token) {
		if t.Kind == search.Word {
			words++
		}
		number := int(vocabulary.Number(text[t.Start:t.End]))
		if number == len(having) {
			having, lastSeen = append(having, 0), append(lastSeen, -1)
		}
		if passage := words / passageWords; lastSeen[number] != passage {
			having[number], lastSeen[number] = having[number]+1, passage
		}
	})
	found := make(map[string]float64, len(having))
	for number, count := range having {
		found[vocabulary.Term(int32(number))] = float64(count) / float64(words/passageWords+1)
	}
	return found
}
