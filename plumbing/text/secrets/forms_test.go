package secrets

import (
	"encoding/base64"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var rounds = flag.Int("secrets.rounds", 6, "how many values to try in each listed form")

// A list has one form a line. ⏎ is a line break, ‹KIND› a secret and ‹kind› a
// harmless value; the values are made up here, so that no file holds one.
var slot = regexp.MustCompile(`‹([A-Za-z]+?)(\d*)›`)

func readForms(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n")
}

type inventor struct {
	*rand.Rand
	round int
}

func (in inventor) draw(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[in.IntN(len(alphabet))]
	}
	return string(out)
}

const alnum = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

func (in inventor) word() string {
	words := strings.Fields("horse battery staple sword fish sun shine purple tiger river lemon")
	return words[in.IntN(len(words))]
}

// password is random in two rounds of six, and chosen as a person would in the others.
func (in inventor) password() string {
	words := strings.Fields("Summer Winter Falcon Acme Welcome Dragon Coffee Staging Berlin Monkey Admin Orange")
	word := func() string { return words[in.IntN(len(words))] }
	switch in.round % 6 {
	case 0:
		return in.draw(alnum, 16)
	case 1:
		return in.draw(alnum, 5) + in.draw("!%^*+_-", 1) + in.draw(alnum, 6) + in.draw(alnum[:10], 1)
	case 2:
		return fmt.Sprint(word(), 2015+in.IntN(15), "!")
	case 3:
		return fmt.Sprint(strings.ToLower(word()), 10+in.IntN(990))
	case 4:
		return strings.NewReplacer("e", "3", "o", "0", "i", "1", "a", "4").Replace(word() + word())
	default:
		return fmt.Sprint(word(), "-", word(), "-", 10+in.IntN(90))
	}
}

func (in inventor) value(kind string, length int) string {
	hex := func(n int) string { return in.draw(alnum[:16], n) }
	switch strings.ToLower(kind) {
	case "pw":
		return in.password()
	case "word":
		return in.word() + in.word()
	case "phrase":
		return strings.Join([]string{in.word(), in.word(), in.word(), in.word()}, " ")
	case "symbols":
		return in.draw(alnum, 1) + in.draw(alnum+"!#$%&*+@^_-=?~()[]", 14) + in.draw(alnum[:10], 1)
	case "key":
		return in.draw(alnum, 24+8*(in.round%3))
	case "alnum":
		return in.draw(alnum, length)
	case "hex":
		return hex(length)
	case "uuid":
		return hex(8) + "-" + hex(4) + "-4" + hex(3) + "-a" + hex(3) + "-" + hex(12)
	case "b":
		return in.draw(alnum+"+/", 43) + "="
	case "basic":
		return base64.StdEncoding.EncodeToString([]byte("deploy:" + in.password()))
	}
	panic("no such kind of value: " + kind)
}

// fill returns the form with values, and the same with ∎ for each secret.
func fill(form string, seed, round int) (text, redacted string) {
	in := inventor{rand.New(rand.NewPCG(uint64(seed), uint64(round))), round}
	text = strings.ReplaceAll(form, "⏎", "\n")
	redacted = text
	for _, m := range slot.FindAllStringSubmatch(form, -1) {
		length, _ := strconv.Atoi(m[2])
		value := in.value(m[1], length)
		text = strings.Replace(text, m[0], value, 1)
		if m[1] == strings.ToUpper(m[1]) {
			value = "∎"
		}
		redacted = strings.Replace(redacted, m[0], value, 1)
	}
	return text + "\n", redacted + "\n"
}

var redactionMark = regexp.MustCompile(`\[REDACTED [\w.-]+\]`)

// Some values cannot be told from a name in some forms ("dragon42" in a loose sentence), so a few misses are allowed.
func TestCredentialFormsAreRefusedAndRedactedExactly(t *testing.T) {
	forms := readForms(t, "credentials.txt")
	tried, refused := len(forms)**rounds, 0
	for i, form := range forms {
		missed := 0
		for round := range *rounds {
			text, want := fill(form, i, round)
			if len(scan(t, text)) == 0 {
				missed++
				t.Logf("accepted: %q", text)
			} else if got := redactionMark.ReplaceAllString(redact(t, text), "∎"); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
		if missed > *rounds/3 {
			t.Errorf("%s: accepted with %d values of %d", form, missed, *rounds)
		}
		refused += *rounds - missed
	}
	t.Logf("%d forms, %d tries: %d refused", len(forms), tried, refused)
	if refused*100 < tried*98 {
		t.Error("fewer than 98% are refused")
	}
}

func TestHarmlessFormsAreAccepted(t *testing.T) {
	forms := readForms(t, "harmless.txt")
	tried, refused := len(forms)**rounds, 0
	for i, form := range forms {
		for round := range *rounds {
			text, _ := fill(form, i, round)
			if findings := scan(t, text); len(findings) > 0 {
				refused++
				t.Errorf("%q: %s", text, findings[0].Rule)
			}
		}
	}
	t.Logf("%d forms, %d tries: %d refused", len(forms), tried, refused)
}

// A buffer is redacted twice, and its reader may quote it in a page.
func TestRedactedFormsAreAccepted(t *testing.T) {
	for i, form := range readForms(t, "credentials.txt") {
		text, _ := fill(form, i, 0)
		if once := redact(t, text); len(scan(t, once)) > 0 {
			t.Errorf("%q is refused", once)
		}
	}
}
