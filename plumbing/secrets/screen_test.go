package secrets

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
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

// The screen is only a short cut: text drawn from each rule's own pattern must
// get past it whenever the detector alone would report something.
func TestScreenHidesNothingFromTheDetector(t *testing.T) {
	screen, err := loadScreen()
	if err != nil {
		t.Fatal(err)
	}
	detector, err := loadDetector()
	if err != nil {
		t.Fatal(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	cfg := detector.Config
	asciiLetters := strings.NewReplacer("\u017F", "s", "\u212A", "k") // (?i) adds these to a-z
	reported := 0
	for _, id := range cfg.OrderedRules {
		rule := cfg.Rules[id]
		if rule.Regex == nil {
			continue
		}
		shape, err := syntax.Parse(rule.Regex.String(), syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		rounds := 3
		if id == genericRule {
			rounds = 500
		}
		for range rounds {
			text := rule.Keywords[0] + "\n" + asciiLetters.Replace(example(rng, shape))
			if len(leaksIn(detector, text)) == 0 {
				continue
			}
			reported++
			if !screen.suspects(text) {
				t.Errorf("%s: the screen clears %q", id, text)
			}
		}
	}
	if reported < 500 {
		t.Errorf("only %d examples were reported; the test shows little", reported)
	}
}

func TestScreenClearsProse(t *testing.T) {
	screen, err := loadScreen()
	if err != nil {
		t.Fatal(err)
	}
	text := "author: alexandra.lindqvist\n\nThe API key, unfortunately, is a secret: see https://acme.internal/vault#tokens.\n"
	if screen.suspects(text) {
		t.Error("ordinary text reaches the detector")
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
		if got, want := auto.mayMatch(string(text)), re.Match(text); got != want {
			t.Fatalf("%s: got %v, want %v", text, got, want)
		}
	}
}
