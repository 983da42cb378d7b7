package search

import (
	"slices"
	"strings"
)

const (
	mostErrorLines   = 8
	longestErrorLine = 400
	outputExamined   = 128 << 10 // bytes, at each end
	// A run of words with so much rarity in all is no stock phrase, as "no such file or directory" is.
	quotedRarity, quotedWords = 14, 4
)

var errorWords = []string{
	"error", "fail", "fatal", "panic", "exception", "cannot", "can't", "could not", "unable", "denied", "refused", "not found", "no such",
	"undefined", "invalid", "timed out", "timeout", "exceeded", "unexpected", "missing", "err!", "segmentation", "abort", "unknown",
}

// ErrorLines gives the lines of a command's output that say what went wrong, and those indented under
// one: the first and the last few, as compilers lead with the cause and tracebacks end with it.
func ErrorLines(output string) []string {
	if len(output) > 2*outputExamined {
		output = output[:outputExamined] + "\n" + output[len(output)-outputExamined:]
	}
	var lines []string
	errorIndent := -1 // of the line before, if that names an error
	for line := range strings.Lines(output) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		explains := errorIndent >= 0 && indent > errorIndent
		line = strings.TrimSpace(line[:min(len(line), longestErrorLine)])
		lower := strings.ToLower(line)
		if errorIndent = -1; slices.ContainsFunc(errorWords, func(word string) bool { return strings.Contains(lower, word) }) {
			errorIndent = indent
		}
		if (errorIndent >= 0 || explains) && !slices.Contains(lines, line) {
			if lines = append(lines, line); len(lines) > mostErrorLines {
				lines = slices.Delete(lines, mostErrorLines/2, mostErrorLines/2+1)
			}
		}
	}
	return lines
}

// Quoted gives the words of a line of text that body repeats in their order, if
// they are telling enough. Numbers are passed over: ports and ids change from run to run.
func Quoted(text, body string) string {
	const longestBody = 64 << 10
	var vocabulary Vocabulary
	words := func(text string) (terms []int32, tokens []Token) {
		Scan(text, func(t Token) {
			if t.Kind == Word && text[t.Start]-'0' >= 10 {
				terms, tokens = append(terms, vocabulary.Number(text[t.Start:t.End])), append(tokens, t)
			}
		})
		return terms, tokens
	}
	inBody, _ := words(body[:min(len(body), longestBody)])
	quote, best := "", float64(quotedRarity)
	for line := range strings.Lines(text) {
		said, tokens := words(line)
		for start := range said {
			for at := range inBody {
				length, rarity := 0, 0.0
				for ; start+length < len(said) && at+length < len(inBody) && said[start+length] == inBody[at+length]; length++ {
					if t := tokens[start+length]; !isFiller(line[t.Start:t.End]) {
						rarity += Rarity(vocabulary.Term(said[start+length]))
					}
				}
				if length >= quotedWords && rarity > best {
					// The words of one path or name are no sentence.
					if run := line[tokens[start].Start:tokens[start+length-1].End]; strings.Contains(run, " ") {
						quote, best = run, rarity
					}
				}
			}
		}
	}
	return quote
}
