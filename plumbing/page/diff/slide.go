package diff

import "slices"

// text is one side of a comparison. Both sides have equally many unchanged
// lines, so their runs, empty ones included, correspond one to one.
type text struct {
	lines   []string
	changed []bool
}

// run is the changed lines between two unchanged ones.
type run struct{ start, end int }

func (r run) empty() bool { return r.start == r.end }

func newText(lines []string) *text {
	return &text{lines, slices.Repeat([]bool{true}, len(lines))}
}

func (t *text) widen(r run) run {
	for r.start > 0 && t.changed[r.start-1] {
		r.start--
	}
	for r.end < len(t.lines) && t.changed[r.end] {
		r.end++
	}
	return r
}

func (t *text) firstRun() run         { return t.widen(run{}) }
func (t *text) nextRun(r run) run     { return t.widen(run{r.end + 1, r.end + 1}) }
func (t *text) previousRun(r run) run { return t.widen(run{r.start - 1, r.start - 1}) }

func (t *text) canRise(r run) bool { return r.start > 0 && t.lines[r.start-1] == t.lines[r.end-1] }
func (t *text) canSink(r run) bool { return r.end < len(t.lines) && t.lines[r.start] == t.lines[r.end] }

func (t *text) rise(r run) run {
	t.changed[r.start-1], t.changed[r.end-1] = true, false
	return t.widen(run{r.start - 1, r.end - 1})
}

func (t *text) sink(r run) run {
	t.changed[r.start], t.changed[r.end] = false, true
	return t.widen(run{r.start + 1, r.end + 1})
}

// settle gives one place to each run that could stand in several: opposite a
// change in the other text if there is one, else as low as it goes. Runs that
// meet on the way become one.
func (t *text) settle(other *text) {
	for r, opposite := t.firstRun(), other.firstRun(); ; r, opposite = t.nextRun(r), other.nextRun(opposite) {
		facesChange := false
		for size := 0; size != r.end-r.start; {
			size = r.end - r.start
			for t.canRise(r) {
				r, opposite = t.rise(r), other.previousRun(opposite)
			}
			facesChange = !opposite.empty()
			for t.canSink(r) {
				r, opposite = t.sink(r), other.nextRun(opposite)
				facesChange = facesChange || !opposite.empty()
			}
		}
		for facesChange && opposite.empty() {
			r, opposite = t.rise(r), other.previousRun(opposite)
		}
		if r.end == len(t.lines) {
			return
		}
	}
}
