//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitctx/plumbing/page"
)

const pageBytes = 3000

// corpus makes any number of pages, each from its number alone.
type corpus struct {
	seed uint64
	size int
	// paragraphs come from a folder of markdown; without them, text is made of words.
	paragraphs []string
	words      []string
	// anchors are pinned to the host's code, one for each function.
	anchors []page.Anchor
}

const commonWords = "the a of to and in is that for it with as on by we this not be are or when each from its " +
	"request retry queue cache token key limit server client error timeout config service worker index lock"

func newCorpus(seed uint64, size int, from string) *corpus {
	c := &corpus{seed: seed, size: size, words: strings.Fields(commonWords)}
	random := rand.New(rand.NewPCG(seed, 0))
	for len(c.words) < 30000 {
		var word strings.Builder
		for range 2 + random.IntN(3) {
			word.WriteString(string("bcdfghklmnprstvw"[random.IntN(16)]) + string("aeiou"[random.IntN(5)]))
		}
		c.words = append(c.words, word.String())
	}
	if from != "" {
		check(filepath.WalkDir(from, func(path string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(path, ".md") {
				c.paragraphs = append(c.paragraphs, strings.Split(page.CleanText(string(must(os.ReadFile(path)))), "\n\n")...)
			}
			return err
		}))
		// Half of a code fence or a comment would swallow the headings after it.
		c.paragraphs = slices.DeleteFunc(c.paragraphs, func(p string) bool {
			return len(p) < 80 || len(p) > 1200 || strings.Contains(p, "```") || strings.Contains(p, "<!--") || strings.Contains(p, "---")
		})
	}
	return c
}

// ref puts half of the pages in one folder, as a team's concepts would be.
func (c *corpus) ref(i int) page.Ref {
	kinds := []page.Type{page.Concept, page.Entity, page.Concept, page.Analysis, page.Concept, page.Source}
	return page.Ref{Type: kinds[i%len(kinds)], Slug: page.Slug(fmt.Sprintf("%s-%s-%d", c.words[100+i%997], c.words[2000+i%4999], i))}
}

func (c *corpus) text(random *rand.Rand, bytes int) string {
	var text strings.Builder
	zipf := rand.NewZipf(random, 1.07, 2, uint64(len(c.words)-1))
	for n := 1; text.Len() < bytes; n++ {
		switch {
		case len(c.paragraphs) > 0:
			text.WriteString(c.paragraphs[random.IntN(len(c.paragraphs))] + "\n\n")
		case n%14 == 0:
			text.WriteString(c.words[zipf.Uint64()] + ".\n")
		default:
			text.WriteString(c.words[zipf.Uint64()] + " ")
		}
	}
	return strings.TrimSpace(text.String())
}

// query is a few words of a page's summary, as a person might remember them.
func (c *corpus) query(i int) string {
	words := strings.Fields(c.page(i, 0).Summary)
	return strings.Join(words[:min(len(words), 6)], " ")
}

func (c *corpus) page(i, revision int) *page.Page {
	random := rand.New(rand.NewPCG(c.seed, uint64(i)+1))
	created := time.Date(2026, 1, 1, 0, 0, i, 1+i, time.UTC)
	p := &page.Page{
		Ref: c.ref(i), Author: fmt.Sprint("dev", i%7), Agent: "claude", Created: created, Updated: created.Add(time.Duration(revision) * time.Hour),
		Tags:    []string{c.words[200+random.IntN(40)], c.words[300+random.IntN(200)]},
		Related: []string{string(c.ref(random.IntN(c.size)).Slug)},
	}
	p.Summary = strings.ToValidUTF8(fmt.Sprintf("%.90s", strings.Join(strings.Fields(c.text(random, 90)), " ")), "")
	if i%5 == 0 && i/5 < len(c.anchors) {
		p.Code = c.anchors[i/5 : i/5+1]
	}
	section := (pageBytes - 450) / 3
	if len(c.paragraphs) > 0 {
		section -= 200 // whole paragraphs overshoot
	}
	for _, heading := range []string{"Decision", "Details", "Rejected alternatives"} {
		p.Body += "## " + heading + "\n\n" + c.text(random, section) + "\n\n"
	}
	p.Body += fmt.Sprintf("Revision %d.\n", revision)
	return p
}
