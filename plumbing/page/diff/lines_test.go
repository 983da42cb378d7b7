package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func patch(before []string, edits []Edit) (after []string) {
	at := 0
	for _, e := range edits {
		after, at = append(append(after, before[at:e.Start]...), e.Lines...), e.End
	}
	return append(after, before[at:]...)
}

func TestEditsTurnOneTextIntoTheOther(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		size, kinds := 1<<r.IntN(10), 1<<r.IntN(9)
		text := func() (lines []string) {
			for range r.IntN(size) {
				lines = append(lines, fmt.Sprintln(r.IntN(kinds)))
			}
			return lines
		}
		before, after := text(), text()
		if got := patch(before, Edits(before, after)); !slices.Equal(got, after) {
			t.Fatalf("%q patched to %q, want %q", before, got, after)
		}
	}
}

func TestManyScatteredEditsStayApart(t *testing.T) {
	var before, after []string
	for i := range 3000 {
		before, after = append(before, fmt.Sprintln(i)), append(after, fmt.Sprintln(i))
		if before = append(before, "\n"); i%3 > 0 {
			after = append(after, "\n")
		}
	}
	if edits := Edits(before, after); len(edits) != 1000 {
		t.Fatalf("got %d edits, want one for each of the 1000 removed lines", len(edits))
	}
}

func TestAnAmbiguousInsertionGoesLowest(t *testing.T) {
	edits := Edits(Split("a\n\nb"), Split("a\n\nnew\n\nb"))
	if len(edits) != 1 || edits[0].Start != 2 || !slices.Equal(edits[0].Lines, []string{"new\n", "\n"}) {
		t.Fatalf("got %+v", edits)
	}
}
