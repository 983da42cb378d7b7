package anchor

// State is what became of an anchor's code.
type State string

// The states.
const (
	Fresh    State = "fresh"
	Moved    State = "moved"    // the same code, at other lines or in another file
	Changed  State = "changed"  // other code is in its place
	Gone     State = "gone"     // nothing is in its place
	Unmerged State = "unmerged" // this branch does not have the code yet
	Unknown  State = "unknown"  // the code could not be looked at
)

// Stale reports whether the state puts the page in doubt.
func (s State) Stale() bool { return s == Changed || s == Gone }

// Verdict is the state of one anchor, and where its code is now.
type Verdict struct {
	Ref   string `json:"ref"` // as the page has it
	State State  `json:"state"`
	Path  string `json:"path,omitempty"` // where the code is, or last was; "" for a ref that is refused
	Span         // zero for a file or a folder, and when the code is not there
	Cause string `json:"cause,omitempty"` // why the code was not found

	// Unmerged is set, in any state, if the page was written on a branch that is not merged here.
	Unmerged bool   `json:"unmerged,omitempty"`
	Branch   string `json:"branch,omitempty"` // its name, if it still has one

	// Set by [Explain], for a stale anchor.
	Commits     []Commit `json:"commits"`                // those that changed the code, newest first
	MoreCommits int      `json:"more_commits,omitempty"` // left out of Commits
	Uncounted   bool     `json:"uncounted,omitempty"`    // there may be more still, too far back to examine
	Uncommitted bool     `json:"uncommitted,omitempty"`  // HEAD still has the pinned code
}

// Marks is what the verdicts on its anchors say of a page.
type Marks struct {
	Stale    bool `json:"stale"`
	Unmerged bool `json:"unmerged,omitempty"`
	Unknown  bool `json:"unknown,omitempty"` // some of its code could not be checked
}

// MarksOf sums up the verdicts of one page.
func MarksOf(verdicts []Verdict) (m Marks) {
	for _, v := range verdicts {
		m = Marks{m.Stale || v.State.Stale(), m.Unmerged || v.Unmerged, m.Unknown || v.State == Unknown}
	}
	return m
}

// Commit is a commit of the host repository.
type Commit struct {
	Hash    string `json:"hash"`
	Author  string `json:"author"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// Target is the anchor's target at its current place.
func (v Verdict) Target() (Target, bool) {
	target, err := ParseTarget(v.Ref)
	if err != nil {
		return Target{}, false
	}
	target.Path = v.Path
	if v.Start > 0 {
		target.Lines = v.Span
	}
	return target, true
}

// Where names the anchor as a reader should see it: at its current file and lines.
func (v Verdict) Where() string {
	target, ok := v.Target()
	switch {
	case !ok:
		return v.Ref
	case target.Kind == Symbol && v.Start > 0 && v.Start == v.End:
		return target.String() + " (line " + v.Span.String() + ")"
	case target.Kind == Symbol && v.Start > 0:
		return target.String() + " (lines " + v.Span.String() + ")"
	}
	return target.String()
}
