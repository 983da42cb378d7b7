// Package secrets finds credentials in text, with the rules of betterleaks and those of notes.toml.
//
// It never uses the network, reads no configuration, logs nothing, and honours
// no "allow" comment. Text loses its markdown (plaintext.go) and meets a cheap
// screen (screen.go); only the places that it suspects reach a
// detector. Remove hidden characters first: one inside a token splits it.
package secrets

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"gitctx/plumbing/sys/lists"
)

// Finding locates a credential. It never holds the credential itself.
type Finding struct {
	Line int    `json:"line"` // counted from 1
	Rule string `json:"rule"`
	// Fingerprint depends on the rule and the credential only, so it survives edits around it.
	Fingerprint string `json:"fingerprint"`
}

// Warm starts loading the rules in the background, so that a later Scan does not wait.
func Warm() {
	go func() { _, _ = loadScreen() }() // Scan reports the error.
}

// Scan returns the credentials in text, in order. It is safe for concurrent use.
func Scan(text string) ([]Finding, error) { return Added(text, "") }

// Added returns the findings of text that base does not already have, under whatever rule.
func Added(text, base string) ([]Finding, error) {
	leaks, err := findLeaks(text)
	if err != nil || len(leaks) == 0 {
		return nil, err
	}
	old, err := findLeaks(base)
	if err != nil {
		return nil, err
	}
	known := lists.Set(lists.Map(old, func(l leak) string { return l.valueIn(base) }))
	var findings []Finding
	line, counted := 1, 0
	for _, l := range leaks {
		line += strings.Count(text[counted:l.start], "\n")
		counted = l.start
		if value := l.valueIn(text); !known[value] {
			findings = append(findings, Finding{Line: line, Rule: l.rule, Fingerprint: fingerprint(l.rule, value)})
		}
	}
	return findings, nil
}

// Redact replaces each credential in text with "[REDACTED rule]".
func Redact(text string) (string, error) {
	leaks, err := findLeaks(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	done := 0
	for _, l := range withRepeats(text, leaks) {
		if l.start >= done {
			out.WriteString(text[done:l.start] + "[REDACTED " + l.rule + "]")
		}
		done = max(done, l.end)
	}
	return out.String() + text[done:], nil
}

// withRepeats adds other occurrences of the leaked values: a password that is
// recognised after "password=" is as secret where the text says it again.
func withRepeats(text string, leaks []leak) []leak {
	const (
		shortest = 8  // shorter values are too likely to be ordinary words as well
		most     = 64 // bounds the passes over text
	)
	all := slices.Clone(leaks)
	seen := map[string]bool{}
	for _, l := range leaks {
		value := text[l.start:l.end]
		if len(value) < shortest || seen[value] || len(seen) == most {
			continue
		}
		seen[value] = true
		for from := 0; ; {
			i := strings.Index(text[from:], value)
			if i < 0 {
				break
			}
			from += i + len(value)
			all = append(all, leak{rule: l.rule, span: span{from - len(value), from}})
		}
	}
	slices.SortStableFunc(all, func(a, b leak) int { return cmp.Compare(a.start, b.start) })
	return all
}

// valueIn has no spaces: a key of several lines is the same key with other line ends or indentation.
func (l leak) valueIn(text string) string {
	return strings.Join(strings.Fields(text[l.start:l.end]), "")
}

func fingerprint(rule, value string) string {
	sum := sha256.Sum256([]byte(rule + "\x00" + value))
	return hex.EncodeToString(sum[:6])
}
