package main

import (
	"fmt"
	"slices"
	"strings"

	"gitctx/hooks"
	"gitctx/plumbing/sys/lists"
	"gitctx/plumbing/text/invisible"
)

// wiringText reports an install or a status: a line for each tool and state,
// then what is left for the user to do.
func wiringText(entries []hooks.Entry) string {
	return wiringLines(entries, func(e hooks.Entry) string { return string(e.State) })
}

// unwiringText reports an uninstall.
func unwiringText(entries []hooks.Entry) string {
	entries = slices.DeleteFunc(slices.Clone(entries), func(e hooks.Entry) bool { return !e.Changed && e.Problem == "" })
	if len(entries) == 0 {
		return "No wiring to remove\n"
	}
	return wiringLines(entries, func(e hooks.Entry) string {
		if e.Changed {
			return "removed"
		}
		return string(e.State)
	})
}

func wiringLines(entries []hooks.Entry, state func(hooks.Entry) string) string {
	var text strings.Builder
	for len(entries) > 0 {
		first := entries[0]
		var paths, notes []string
		for ; len(entries) > 0 && entries[0].Tool == first.Tool && state(entries[0]) == state(first); entries = entries[1:] {
			e := entries[0]
			paths = lists.AppendNew(paths, e.Path)
			if e.Problem != "" && e.State != hooks.NotInstalled {
				notes = lists.AppendNew(lists.AppendNew(notes, "  "+e.Problem+"\n"), "  fix: "+e.Fix+"\n")
			}
			if e.Approval != "" {
				notes = lists.AppendNew(notes, "  next: "+e.Approval+"\n")
			}
		}
		fmt.Fprintf(&text, "%-7s %s (%s)\n%s", first.Tool+":", state(first), joinPaths(paths), strings.Join(notes, ""))
	}
	return invisible.Remove(text.String())
}

// joinPaths names a folder once for the files that follow each other in it.
func joinPaths(paths []string) string {
	names := slices.Clone(paths)
	for i := 1; i < len(paths); i++ {
		if folder := paths[i][:strings.LastIndexByte(paths[i], '/')+1]; strings.Count(folder, "/") > 1 && strings.HasPrefix(paths[i-1], folder) {
			names[i] = paths[i][len(folder):]
		}
	}
	return strings.Join(names, ", ")
}

func detachedWiringText(entries []hooks.Entry) string {
	var committed []string
	entries = slices.DeleteFunc(entries, func(e hooks.Entry) bool {
		if e.Committed {
			committed = append(committed, e.Path)
		}
		return e.Committed
	})
	text := unwiringText(entries)
	if len(committed) > 0 {
		text += "Left the committed wiring in " + strings.Join(slices.Compact(committed), ", ") +
			"; `git ctx hooks uninstall` and `git ctx mcp uninstall` take it out.\n"
	}
	return text
}
