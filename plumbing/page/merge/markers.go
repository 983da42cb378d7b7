package merge

import (
	"strings"

	"gitctx/plumbing/page/diff"
	"gitctx/plumbing/text/markdown"
)

// Our markers name their maker: a code sample can show git's, but never these.
const (
	mineMarker   = "<<<<<<< mine (git ctx)"
	theirsMarker = ">>>>>>> theirs (git ctx)"
)

func withMarkers(mine, theirs string) string {
	return mineMarker + "\n" + mine + "=======\n" + theirs + theirsMarker + "\n"
}

// HasMarkers reports whether body holds conflict markers: git's outside code,
// or ours anywhere, since a conflict can lie inside a code block.
func HasMarkers(body string) bool {
	if !strings.Contains(body, "<<<<<<<") && !strings.Contains(body, ">>>>>>>") {
		return false
	}
	lines := diff.Split(body)
	code := inCode(lines)
	for i, line := range lines {
		line = strings.TrimRight(line, " \t\r\n")
		first, _, _ := strings.Cut(line, " ")
		if line == mineMarker || line == theirsMarker || !code[i] && (first == "<<<<<<<" || first == ">>>>>>>") {
			return true
		}
	}
	return false
}

// inCode tells, for the start of each line and for the end of the last, whether
// it lies in a code block. The start of a closing fence does.
func inCode(lines []string) []bool {
	blocks := markdown.CodeBlocks(strings.Join(lines, ""))
	code := make([]bool, len(lines)+1)
	offset := 0
	for i, line := range lines {
		for len(blocks) > 0 && blocks[0].End < offset {
			blocks = blocks[1:]
		}
		code[i] = len(blocks) > 0 && blocks[0].Start <= offset && (offset < blocks[0].End || isFence(line))
		offset += len(line)
	}
	return code
}

func isFence(line string) bool {
	line = strings.TrimLeft(line, " \t>")
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}
