package secrets

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
)

// example returns random text that has the shape of re.
func example(rng *rand.Rand, re *syntax.Regexp) string {
	var out strings.Builder
	repeat := func(least, most int) {
		if most < 0 {
			most = least + 20
		}
		for range least + rng.IntN(min(most-least, 40)+1) {
			out.WriteString(example(rng, re.Sub[0]))
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase != 0 && rng.IntN(2) == 0 {
			return strings.ToLower(string(re.Rune))
		}
		return string(re.Rune)
	case syntax.OpCharClass:
		i := 2 * rng.IntN(len(re.Rune)/2)
		return string(re.Rune[i] + rng.Int32N(min(re.Rune[i+1]-re.Rune[i], 300)+1))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return string([]rune("a é")[rng.IntN(3)])
	case syntax.OpAlternate:
		return example(rng, re.Sub[rng.IntN(len(re.Sub))])
	case syntax.OpStar:
		repeat(0, -1)
	case syntax.OpPlus:
		repeat(1, -1)
	case syntax.OpQuest:
		repeat(0, 1)
	case syntax.OpRepeat:
		repeat(re.Min, re.Max)
	default:
		for _, sub := range re.Sub {
			out.WriteString(example(rng, sub))
		}
	}
	return out.String()
}

func loadedScreen(t *testing.T) *screen {
	t.Helper()
	screen, err := loadScreen()
	if err != nil {
		t.Fatal(err)
	}
	return screen
}

// The screen is only a short cut: in text drawn from each rule's own pattern,
// every match must lie within a range that it suspects.
func TestScreenHidesNoMatch(t *testing.T) {
	screen := loadedScreen(t)
	rng := rand.New(rand.NewPCG(1, 2))
	matches := 0
	for _, rule := range screen.rules {
		shape, err := syntax.Parse(rule.Regex, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		var text strings.Builder
		for range 3 + len(rule.Regex)/20 {
			text.WriteString(example(rng, shape) + []string{"\n", " é ", "\nSome words between.\n"}[rng.IntN(3)])
		}
		suspects := rule.automaton().suspects(text.String())
		for _, m := range regexp.MustCompile(rule.Regex).FindAllStringIndex(text.String(), -1) {
			matches++
			if !slices.ContainsFunc(suspects, func(s span) bool { return s.start <= m[0] && m[1] <= s.end }) {
				t.Errorf("%s: the screen clears %q", rule.ID, text.String()[m[0]:m[1]])
			}
		}
		for _, word := range rule.Keywords {
			if !slices.Contains(screen.rulesFor("é "+strings.ToUpper(word)), rule) {
				t.Errorf("%s: the screen misses the keyword %q", rule.ID, word)
			}
		}
	}
	if matches < 2000 {
		t.Errorf("only %d examples matched; the test shows little", matches)
	}
}

func TestScreenClearsProseAndPlaceholders(t *testing.T) {
	const text = "author: alexandra.lindqvist\n\nThe API key, unfortunately, is a secret: see https://acme.internal/vault#tokens.\n" +
		"The password is hashed.\npassword = ${DB_PASSWORD_1}; api_key = <key>\n"
	for _, rule := range loadedScreen(t).rulesFor(text) {
		if suspects := rule.automaton().suspects(text); len(suspects) > 0 {
			t.Errorf("%s sends %v to the detector", rule.ID, suspects)
		}
	}
}

// The pattern needs more states than the automaton keeps.
func TestAutomatonAgreesWithRegexpWhileForgettingStates(t *testing.T) {
	const pattern = `a[ab]{13}c$`
	auto, re := newAutomaton(pattern), regexp.MustCompile(pattern)
	rng := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		text := make([]byte, 100)
		for i := range text {
			text[i] = "ab"[rng.IntN(2)]
		}
		text[len(text)-1-rng.IntN(2)] = 'c'
		if got, want := len(auto.suspects(string(text))) > 0, re.Match(text); got != want {
			t.Fatalf("%s: got %v, want %v", text, got, want)
		}
	}
}
