// Package shell tells which files a shell command shows or edits, without running any of it.
package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const longestCommand = 64 << 10

// File is a word of a command that may name a file. It can be a glob.
type File struct {
	Path string
	// Start and End are the lines that are shown; 0 where the command does not say.
	Start, End int
}

// Command is what a command line does with files.
type Command struct {
	Files []File
	// OnlyShows means that its output is the text of files, so an "error" in it is none.
	OnlyShows bool
	// HidesStatus means that a part can fail and the whole succeed, as in `make | tail`.
	HidesStatus bool
}

// Parse takes a command as bash would. One that bash would refuse has no files.
func Parse(line string) Command {
	if len(line) > longestCommand {
		return Command{}
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return Command{}
	}
	r := reader{OnlyShows: true, HidesStatus: len(script.Stmts) > 1}
	r.walk(script)
	return r.Command
}

type reader struct {
	Command
	dir string // as `cd` has left it
}

func (r *reader) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Subshell:
			dir := r.dir
			for _, statement := range node.Stmts {
				r.walk(statement)
			}
			r.dir = dir
			return false
		case *syntax.BinaryCmd:
			r.HidesStatus = r.HidesStatus || node.Op != syntax.AndStmt
			if filter, ok := node.Y.Cmd.(*syntax.CallExpr); ok && node.Op == syntax.Pipe {
				r.pipe(node, words(filter.Args))
				return false
			}
		case *syntax.Redirect:
			if slices.Contains([]syntax.RedirOperator{syntax.RdrIn, syntax.RdrOut, syntax.AppOut}, node.Op) {
				r.add(File{}, words([]*syntax.Word{node.Word})...)
			}
		case *syntax.CallExpr:
			r.call(words(node.Args))
		}
		return true
	})
}

// pipe lets a filter choose the lines, as in `nl -ba FILE | sed -n 10,20p`.
func (r *reader) pipe(node *syntax.BinaryCmd, filter []string) {
	first := len(r.Files)
	r.walk(node.X)
	if len(r.Files) == first+1 && r.Files[first].Start == 0 && len(filter) > 0 && filter[0] == "sed" {
		lines := linesOf(filter[0], filter[1:])
		r.Files[first].Start, r.Files[first].End = lines.Start, lines.End
	}
	r.walk(node.Y)
}

// words gives "" for a word that only running the command could tell.
func words(args []*syntax.Word) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		if text, ok := literal(arg.Parts); ok {
			texts[i] = text
		}
	}
	return texts
}

func literal(parts []syntax.WordPart) (text string, ok bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.NewReplacer(`\ `, " ", `\(`, "(", `\)`, ")", `\[`, "[", `\]`, "]", `\"`, `"`).Replace(part.Value)
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, ok := literal(part.Parts)
			if text += inner; !ok {
				return "", false
			}
		default:
			return "", false
		}
	}
	return text, true
}

func (r *reader) call(args []string) {
	if len(args) == 0 {
		return
	}
	program, args := path.Base(args[0]), args[1:]
	operands := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	switch program {
	case "cd", "pushd":
		if len(operands) == 1 {
			r.dir = r.resolve(operands[0])
		}
	case "sudo", "env", "command", "time", "timeout", "nice":
		if at := slices.IndexFunc(args, isProgram); at >= 0 {
			r.call(args[at:])
		}
	case "sh", "bash", "zsh":
		inner := Command{}
		if len(operands) > 0 && strings.HasPrefix(args[0], "-") && strings.HasSuffix(args[0], "c") {
			inner = Parse(operands[0])
		}
		for _, file := range inner.Files {
			r.add(file, file.Path)
		}
		r.OnlyShows, r.HidesStatus = r.OnlyShows && inner.OnlyShows, r.HidesStatus || inner.HidesStatus
	case "cat", "tac", "nl", "less", "more", "bat", "head", "tail", "cut", "sort", "uniq", "diff", "tee", "Get-Content":
		r.add(linesOf(program, args), operands...)
	case "sed", "awk", "gawk", "jq", "yq", "grep", "egrep", "fgrep", "rg", "ag":
		// The first operand is the script or the pattern.
		r.add(linesOf(program, args), operands[min(len(operands), 1):]...)
	case "git":
		r.git(operands)
	case "echo", "printf", "ls", "find", "wc", "pwd", "tr", "true":
	default:
		r.OnlyShows = false
	}
}

func isProgram(arg string) bool {
	return arg != "" && !strings.ContainsAny(arg[:1], "-0123456789") && !strings.Contains(arg, "=")
}

func (r *reader) git(operands []string) {
	if len(operands) > 0 && operands[0] == "ctx" {
		return // it shows pages, and the errors that they quote
	}
	if len(operands) == 0 || !slices.Contains([]string{"show", "diff", "blame", "log", "grep"}, operands[0]) {
		r.OnlyShows = false
		return
	}
	for _, operand := range operands[1:] {
		r.add(File{}, operand[strings.IndexByte(operand, ':')+1:]) // REVISION:PATH
	}
}

func (r *reader) add(lines File, names ...string) {
	for _, name := range names {
		if name != "" && name != "/dev/null" {
			lines.Path = r.resolve(name)
			r.Files = append(r.Files, lines)
		}
	}
}

func (r *reader) resolve(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(r.dir, name)
}

// linesOf understands `sed -n 10,20p` and `head -n 20`.
func linesOf(program string, args []string) File {
	for _, arg := range args {
		switch program {
		case "sed":
			script, _, _ := strings.Cut(arg, ";")
			span, prints := strings.CutSuffix(script, "p")
			first, last, _ := strings.Cut(span, ",")
			if start, err := strconv.Atoi(first); prints && err == nil && start > 0 {
				end, _ := strconv.Atoi(last)
				return File{Start: start, End: max(start, end)}
			}
		case "head":
			if count, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil && count > 0 {
				return File{Start: 1, End: count}
			}
		}
	}
	return File{}
}
