package hooks

// Part is one of the two things that we wire into a host.
type Part string

// The parts. Each is also the name of the command that manages it.
const (
	Hooks Part = "hooks"
	MCP   Part = "mcp"
)

// State is how much of our wiring a file holds.
type State string

// The states of an [Entry].
const (
	Installed    State = "installed"
	NotInstalled State = "not installed"
	Incomplete   State = "incomplete"
	Doubled      State = "doubled"
	Contexo      State = "wired for Contexo"
	// Untouchable is a file that we cannot read, parse or write.
	Untouchable State = "left alone"
	// Manual is a git hook whose file belongs to someone else.
	Manual State = "needs a line added"
)

// Entry is the wiring of one part of one host, or one git hook.
type Entry struct {
	Tool  string `json:"tool"` // a host's name, or "git"
	Part  Part   `json:"part"`
	Path  string `json:"path"` // relative to the work tree, when inside it
	State State  `json:"state"`
	// Expected says that a plain install wires this entry.
	Expected bool `json:"expected"`
	// Changed says that the call wrote or removed the file.
	Changed bool `json:"changed"`
	// Committed says that [Selection.KeepCommitted] spared the file.
	Committed bool `json:"committed,omitzero"`
	// Problem is set when something is wrong, and Fix then says what to do.
	// Wiring that is absent is a problem only where it is expected.
	Problem string `json:"problem,omitempty"`
	Fix     string `json:"fix,omitempty"`
	// Approval is what the user must still do in the host, after an install that changed the file.
	Approval string `json:"approval,omitempty"`
}

// ChangedSettings names the hosts' files that a call wrote or removed.
func ChangedSettings(entries []Entry) []string {
	var paths []string
	for _, e := range entries {
		if e.Changed && e.Tool != gitTool {
			paths = append(paths, e.Path)
		}
	}
	return paths
}

// diagnosed explains the states that an install cures.
func (e Entry) diagnosed() Entry {
	var problem string
	switch {
	case e.State == NotInstalled && e.Expected:
		problem = " does not run git-ctx"
	case e.State == Incomplete && e.Part == MCP:
		problem = " lacks some of our server's settings, without which a write or a push can fail"
	case e.State == Incomplete:
		problem = " lacks some of our hooks"
	case e.State == Doubled:
		problem = " runs git-ctx twice"
	case e.State == Contexo:
		problem = " still runs Contexo"
	default:
		return e
	}
	e.Problem, e.Fix = e.Path+problem, "run `git ctx "+string(e.Part)+" install --tool "+e.Tool+"`"
	if e.State == Incomplete && e.Expected {
		e.Fix += ", or `git ctx init` again for every host"
	}
	return e
}

func (e Entry) failed(err error) Entry {
	e.State, e.Problem = Untouchable, e.Path+": "+err.Error()
	e.Fix = "correct the file, then run the command again"
	return e
}
