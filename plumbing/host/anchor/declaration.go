package anchor

import (
	"bytes"
	"slices"
	"strings"
)

const longestHeader = 500

// declaration is what a line would declare, if it is no mere call.
type declaration struct {
	line     int
	name     string
	keyword  string   // func, class, const and the like, if one introduces the name
	next     byte     // what ends the name: one of ( = : { ; or 0
	receiver []string // types that the line ties it to: (s *Server), Server::, impl Trait for Server
}

func isKeyword(word string) bool {
	return isTypeKeyword(word) || slices.Contains([]string{
		"func", "fn", "def", "defp", "fun", "function", "sub", "macro_rules", "var", "let", "val", "const", "static",
	}, word)
}

func isTypeKeyword(word string) bool {
	return slices.Contains([]string{
		"class", "struct", "enum", "interface", "trait", "union", "record", "type", "object", "impl",
		"mod", "module", "defmodule", "namespace",
	}, word)
}

func isStatement(word string) bool {
	return slices.Contains([]string{
		"if", "else", "elif", "for", "while", "do", "switch", "case", "try", "catch", "except", "finally", "with",
		"return", "throw", "new", "await", "yield", "import", "from", "use", "package", "go", "defer",
	}, word)
}

func (o *outline) declaration(line int) declaration {
	code := o.lines[line].code
	words, receiver, next := splitHeader(code[:min(len(code), longestHeader)], o.language)
	d := declaration{line: line, receiver: receiver, next: next}
	// A method may be called "catch" or "from"; no statement is followed by its bracket unspaced.
	if len(words) == 0 || o.lines[line].inString ||
		isStatement(words[0]) && !bytes.HasPrefix(code, []byte(words[0]+"(")) {
		return d
	}
	last := len(words) - 1
	d.name = words[last]
	for i, word := range words[:last] {
		if !isKeyword(word) {
			continue
		}
		d.keyword = word
		// "const" and "static" may precede a type, and "struct" a C function's result.
		modifier := word == "static" || word == "const" && o.language.driver != "golang"
		if word == "impl" {
			d.receiver = append(d.receiver, words[i+1:]...)
			break
		}
		if next != '(' && !modifier && (!isKeyword(words[i+1]) || i+1 == last) || word == "type" {
			if d.name = words[i+1]; d.name == "mut" {
				d.name = words[last]
			}
			break
		}
	}
	if next == '(' && last > 0 && words[last-1] != d.keyword && d.keyword != "type" {
		d.keyword = ""
	}
	if last == 0 && next != '(' && isKeyword(d.name) && next != '=' && next != ':' {
		d.name = ""
	}
	return d
}

// splitHeader gives the words outside brackets, up to the end of the declared name.
func splitHeader(code []byte, language language) (words, receiver []string, next byte) {
	for i := 0; i < len(code); {
		c, size := code[i], 1
		var previous string
		if len(words) > 0 {
			previous = words[len(words)-1]
		}
		switch {
		case isWordByte(c):
			size = wordSize(code[i:])
			if words = append(words, string(code[i:i+size])); words[len(words)-1] == "where" && len(words) > 1 {
				return words[:len(words)-1], receiver, 0
			}
		case c == '@' && !bytes.HasPrefix(code[i:], []byte("@interface")):
			size += wordSize(code[i+1:])
			size += groupSize(code[i+size:], '(', ')')
		case c == '(' && previous == "func" && len(words) == 1 && language.driver == "golang":
			size = groupSize(code[i:], '(', ')')
			typeName, _, _ := bytes.Cut(code[i:i+size], []byte("["))
			if names := wordsOf(string(typeName)); len(names) > 0 {
				receiver = names[len(names)-1:]
			}
		case c == '(' && previous == "pub":
			size = groupSize(code[i:], '(', ')')
		case c == '(' && len(words) == 1 && language.driver == "golang" && isKeyword(previous):
			return nil, nil, 0 // const ( … ) only groups
		case c == '<':
			size = groupSize(code[i:], '<', '>')
		case c == '[':
			size = groupSize(code[i:], '[', ']')
		case c == '.' || bytes.HasPrefix(code[i:], []byte("::")):
			if c == ':' {
				size = 2
			}
			if len(words) > 0 {
				receiver, words = append(receiver, previous), words[:len(words)-1]
			}
		case strings.IndexByte("(=:{;", c) >= 0:
			return words, receiver, c
		case c == ')' || c == '}' || c == ']':
			return nil, nil, 0
		}
		i += size
	}
	return words, receiver, 0
}

func wordSize(code []byte) int {
	size := 0
	for size < len(code) && isWordByte(code[size]) {
		size++
	}
	return size
}

// groupSize measures the brackets that code starts with, if it does.
func groupSize(code []byte, open, closing byte) int {
	depth := 0
	for i, c := range code {
		if c == open {
			depth++
		} else if c == closing && i > 0 && (c != '>' || code[i-1] != '-' && code[i-1] != '=') {
			depth--
		}
		if depth == 0 {
			return i + min(i, 1)
		}
	}
	return len(code)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
}
