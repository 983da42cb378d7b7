package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"regexp"
	"strings"
)

// This file is the independent check. It shares no code with plumbing/host/anchor:
// Go is read by its own parser, other languages by how formatters lay them out.

type function struct {
	file, name string
	start, end int
	text       string // without white space
}

var headerPatterns = map[string]*regexp.Regexp{
	".py":   regexp.MustCompile(`^\s*(?:async )?def (\w+)\(`),
	".rs":   regexp.MustCompile(`^\s*(?:(?:pub(?:\(\w+\))?|const|async|unsafe) )*fn (\w+)`),
	".java": regexp.MustCompile(`^\s*(?:public|protected|private) [\w<>\[\],.? ]+ (\w+)\(`),
	".ts":   scriptHeader, ".tsx": scriptHeader, ".js": scriptHeader, ".jsx": scriptHeader,
	".c": regexp.MustCompile(`^\w[\w *]*[ *](\w+)\(`),
}

var scriptHeader = regexp.MustCompile(`^\s*(?:(?:export |default |async )*function\*? |(?:(?:public|protected|private|static|async) )+)(\w+)[(<]`)

func isSource(file string) bool {
	return path.Ext(file) == ".go" || headerPatterns[path.Ext(file)] != nil
}

func functionsIn(file, text string) []function {
	lines := strings.Split(text, "\n")
	var found []function
	add := func(name string, start, end int) {
		dense := strings.Join(strings.Fields(strings.Join(lines[start-1:end], "")), "")
		found = append(found, function{file, name, start, end, dense})
	}
	if path.Ext(file) == ".go" {
		goFunctions(text, add)
		return found
	}
	inDocstring := false
	for i, line := range lines {
		if match := headerPatterns[path.Ext(file)].FindStringSubmatch(line); match != nil && !inDocstring {
			end := bracedEnd
			if path.Ext(file) == ".py" {
				end = indentedEnd
			}
			if last, ok := end(lines, i); ok {
				add(match[1], i+1, last+1)
			}
		}
		inDocstring = inDocstring != togglesDocstring(line)
	}
	return found
}

func goFunctions(text string, add func(name string, start, end int)) {
	positions := token.NewFileSet()
	parsed, err := parser.ParseFile(positions, "", text, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	for _, declaration := range parsed.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		name := f.Name.Name
		if f.Recv != nil && len(f.Recv.List) == 1 {
			for node := range ast.Preorder(f.Recv.List[0].Type) {
				if receiver, ok := node.(*ast.Ident); ok {
					name = receiver.Name + "." + name
					break
				}
			}
		}
		add(name, positions.PositionFor(f.Pos(), false).Line, positions.PositionFor(f.End(), false).Line)
	}
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

func togglesDocstring(line string) bool {
	return (strings.Count(line, `"""`)+strings.Count(line, `'''`))%2 == 1
}

// bracedEnd is the closing brace that is level with the header.
func bracedEnd(lines []string, header int) (int, bool) {
	opened := false
	for i := header; i < len(lines); i++ {
		code := strings.TrimSpace(lines[i])
		level := indentOf(lines[i]) == indentOf(lines[header])
		switch {
		case !opened && strings.HasSuffix(code, ";"):
			return 0, false
		case level && strings.HasPrefix(code, "}") && !strings.HasSuffix(code, "{"),
			!opened && strings.Contains(code, "{") && strings.HasSuffix(code, "}"):
			return i, true
		}
		opened = opened || strings.Contains(code, "{")
	}
	return 0, false
}

// indentedEnd is the last line of code that is deeper than the header.
func indentedEnd(lines []string, header int) (int, bool) {
	last, inDocstring := header, false
	for i := header + 1; i < len(lines); i++ {
		code := strings.TrimSpace(lines[i])
		if !inDocstring && (code == "" || code[0] == '#') {
			continue
		}
		if !inDocstring && code[0] != ')' && indentOf(lines[i]) <= indentOf(lines[header]) {
			break
		}
		last, inDocstring = i, inDocstring != togglesDocstring(code)
	}
	return last, true
}

// revision is every function of one checkout.
type revision struct {
	files     map[string]string
	functions []function
	byName    map[[2]string][]function // by file and name
	byText    map[string][]function
}

func newRevision() *revision {
	return &revision{files: map[string]string{}, byName: map[[2]string][]function{}, byText: map[string][]function{}}
}

func (r *revision) add(file, text string) {
	r.files[file] = text
	for _, f := range functionsIn(file, text) {
		r.functions = append(r.functions, f)
		r.byName[[2]string{file, f.name}] = append(r.byName[[2]string{file, f.name}], f)
		r.byText[f.text] = append(r.byText[f.text], f)
	}
}

func (r *revision) namesakes(file, name string) []function { return r.byName[[2]string{file, name}] }

// survivors finds f's text in a later revision: in its own file or, if that no
// longer has a function of its name, in a file that had none before.
func (r *revision) survivors(f function, later *revision) []function {
	var found []function
	left := len(later.namesakes(f.file, f.name)) == 0
	for _, same := range later.byText[f.text] {
		if same.name == f.name && (same.file == f.file || left && len(r.namesakes(same.file, f.name)) == 0) {
			found = append(found, same)
		}
	}
	return found
}
