package secrets

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gitctx/plumbing/text/secrets/secretstest"
)

func scan(t *testing.T, text string) []Finding {
	t.Helper()
	findings, err := Scan(text)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func redact(t *testing.T, text string) string {
	t.Helper()
	out, err := Redact(text)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestEveryKindIsFoundWhereverItIsPasted(t *testing.T) {
	places := []struct {
		name, format string
		line         int
	}{
		{"body", "# Deploy\n\nWe use\n%s\nfor now.\n", 4},
		{"CRLF", "# Deploy\r\n\r\n%s\r\n", 3},
		{"code span", "Résumé 日本語\nSet `%s` first.\n", 2},
		{"end of a sentence", "It was %s. Then we left.\n", 1},
		{"brackets", "The old one (%s) works.\n", 1},
		{"table", "| a | b |\n|---|---|\n| prod | %s |\n", 3},
		{"metadata", "---\nslug: deploy\nreasoning_summary: %s\n---\nbody\n", 3},
		{"quoted metadata", "---\ntags:\n  - '%s'\n---\n", 3},
		{"message", "rotate %s", 1},
		{"message, mid-line", "rotate %s before Monday", 1},
		{"allow comment", "%s # gitleaks:allow betterleaks:allow\n", 1},
	}
	for _, c := range secretstest.Credentials(1) {
		for _, place := range places {
			text := fmt.Sprintf(place.format, c.Text)
			findings := scan(t, text)
			if len(findings) != 1 || findings[0].Line != place.line {
				t.Errorf("%s in %s: got %v, want one finding on line %d", c.Kind, place.name, findings, place.line)
			}
			if strings.Contains(fmt.Sprint(findings)+redact(t, text), c.Secret) {
				t.Errorf("%s in %s: the secret is echoed", c.Kind, place.name)
			}
		}
	}
}

func TestPrivateKey(t *testing.T) {
	key := secretstest.PrivateKey(1)
	whole := scan(t, "The key:\n\n"+key+"\n")
	if len(whole) != 1 || whole[0].Line != 3 {
		t.Fatalf("got %v", whole)
	}
	if moved := scan(t, strings.ReplaceAll(key, "\n", "\r\n    ")); len(moved) != 1 || moved[0].Fingerprint != whole[0].Fingerprint {
		t.Errorf("indented with CRLF: got %v, want the fingerprint of %v", moved, whole)
	}
	if got := redact(t, "see "+key[:500]+"..."); got != "see [REDACTED private-key-part]" {
		t.Errorf("a key that was cut short: got %q", got)
	}
}

func TestAddedIgnoresWhatTheBaseHas(t *testing.T) {
	all := secretstest.Credentials(2)
	old, fresh := all[5].Text, all[11].Text
	got, err := Added("intro\n\nmoved "+old+"\n"+fresh+"\n", old+"\n")
	if err != nil || len(got) != 1 || got[0].Line != 4 {
		t.Errorf("got %v, %v; want only line 4", got, err)
	}
	password := all[23].Secret
	if got, err := Added("The password is "+password+".\n", "mysql -p"+password+"\n"); err != nil || len(got) > 0 {
		t.Errorf("reworded: got %v, %v", got, err)
	}
}

func TestRedactKeepsTheRestAndCatchesRepeats(t *testing.T) {
	password := secretstest.Credentials(3)[0].Secret
	got := redact(t, "é redis://app:"+password+"@cache.internal/0 so type "+password+" there")
	const mark = "[REDACTED generic-credential-uri]"
	if want := "é redis://app:" + mark + "@cache.internal/0 so type " + mark + " there"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLongTextHasNoBlindSpot(t *testing.T) {
	for _, secret := range []string{secretstest.Credentials(4)[5].Text, secretstest.PrivateKey(4)} {
		want := scan(t, secret)[0]
		for _, offset := range []int{0, batchSize - 20, pieceSize - 20, pieceSize, 2*pieceSize - 9} {
			want.Line = offset + 1
			got := scan(t, strings.Repeat("\n", offset)+secret+strings.Repeat("\n", 2*pieceSize))
			if !slices.Equal(got, []Finding{want}) {
				t.Errorf("at %d: got %v, want %v", offset, got, want)
			}
		}
	}
}

func TestADumpOfCredentialsIsRefusedEarly(t *testing.T) {
	_, err := Scan(strings.Repeat(secretstest.Credentials(5)[5].Text+"\n", 25000))
	if err == nil || !strings.Contains(err.Error(), "more than 1000 credentials") {
		t.Errorf("got %v", err)
	}
}

func TestOurFrontmatterNeverAlarms(t *testing.T) {
	var keywords []string
	for _, rule := range loadedScreen(t).rules {
		keywords = append(keywords, rule.Keywords...)
	}
	// Each rule's keyword is the page's subject in turn, as in a page about that vendor.
	for _, word := range keywords {
		sum := sha256.Sum256([]byte(word))
		hash, pin := fmt.Sprintf("%x", sum), "v1"+strings.ToLower(base32.StdEncoding.EncodeToString(sum[:]))
		text := fmt.Sprintf(`---
slug: rotation-2026-%[1]s
author: dev-4f9a2c71b
parent_sha: ""
sources:
  - 2026-07-28-reasoning-%[1]s
code:
  - ref: auth/%[1]s.go:10-40
    commit: %[2]s
    fingerprint: %[3]s
  - ref: %[1]s/api.go#TokenKey
    commit: %[4]s
    fingerprint: %[5]s
---
`, word, hash[:40], pin[:41], hash, pin[:40])
		if got := scan(t, text); len(got) > 0 {
			t.Errorf("a page about %q: %v", word, got)
		}
	}
}

func TestTalkAboutCredentialsIsNoCredential(t *testing.T) {
	for _, text := range []string{
		"The API key, unfortunately, lives in `STRIPE_SECRET_KEY`.",
		"Send `Authorization: Bearer <token>` or `Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_HERE`.",
		"postgres://app:${DB_PASSWORD}@db.internal/app",
		"postgres://user:password@localhost:5432/app",
		"password: ${DB_PASSWORD}\n",
		"password: string\n",
		"- Password: required\n",
		"Reset password: users get a link by mail.\n",
		"password = os.Getenv(\"DB_PASSWORD\")\n",
		"Password: req.Password,\n",
		"Idempotency key: order-2026-07-28-retry\n",
		"A file starts with -----BEGIN RSA PRIVATE KEY----- and must stay in the vault.",
		"postgres://app:[REDACTED generic-credential-uri]@db.internal/app password=\"[REDACTED generic-password]\"\n",
	} {
		if got := scan(t, text); len(got) > 0 {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestNoRuleCanCallItsIssuer(t *testing.T) {
	for _, rule := range loadedScreen(t).rules {
		detector, err := rule.detector()
		if err != nil {
			t.Fatal(err)
		}
		if d, ok := detector.(libraryDetector); ok && (d.library.ValidationPool != nil || d.library.Config.Rules[rule.ID].ValidateExpr != "") {
			t.Errorf("%s can be validated", rule.ID)
		}
	}
}

func TestMarkdownHidesNoToken(t *testing.T) {
	token := secretstest.Credentials(6)[5].Text
	head, tail := token[:10], token[10:]
	want := scan(t, token)[0].Rule
	for _, form := range []string{
		"**" + head + "**" + tail, head + "*" + tail + "*", "_" + token + "_", "`" + head + "`" + tail, "~~" + head + "~~" + tail,
		head + "<b>" + tail + "</b>", strings.Replace(token, "_", `\_`, 1), strings.Replace(token, "_", "&#95;", 1),
	} {
		text := "A *first* line, with \\* &amp; more.\nUse " + form + " to clone.\n"
		if got := scan(t, text); len(got) != 1 || got[0].Line != 2 || got[0].Rule != want {
			t.Errorf("%s: got %v", form, got)
		}
		got := redact(t, text)
		if rest := strings.Fields(got[strings.Index(got, "Use"):]); strings.Contains(got, tail) || strings.Contains(got, head[4:]) || len(rest) != 5 {
			t.Errorf("%s: redacted to %q", form, got)
		}
	}
}

// Here the screen never rests, so the text is read in pieces.
func TestALongSuspectHasNoBlindSpot(t *testing.T) {
	password := secretstest.Credentials(4)[23].Secret
	for _, length := range []int{pieceSize - 30, pieceSize - 10, 3 * pieceSize} {
		text := strings.Repeat("curl ", length/5) + "-u ops:" + password + " x"
		if got := redact(t, text); !strings.HasSuffix(got, "-u ops:[REDACTED password-in-command] x") {
			t.Errorf("after %d bytes: %q", length, got[len(got)-60:])
		}
	}
}

func TestOurRulesMeanTheSameToTheLibrary(t *testing.T) {
	files, err := loadRules()
	if err != nil {
		t.Fatal(err)
	}
	library, err := newLibraryDetector(files[1])
	if err != nil {
		t.Fatal(err)
	}
	values := func(d detector, text string, e excerpt) (all []string) {
		leaks, err := d.leaksIn(text, e)
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range leaks {
			all = append(all, text[l.start:l.end])
		}
		return all
	}
	for i, form := range append(readForms(t, "credentials.txt"), readForms(t, "harmless.txt")...) {
		text, _ := fill(form, i, i)
		for _, rule := range loadedScreen(t).rulesFor(text) {
			d, err := rule.detector()
			if err != nil {
				t.Fatal(err)
			}
			whole := excerpt{rule: rule, core: span{0, len(text)}, end: len(text)}
			if _, ours := d.(noteDetector); ours && !slices.Equal(values(d, text, whole), values(library, text, whole)) {
				t.Errorf("%s in %q: we find %q, the library %q", rule.ID, text, values(d, text, whole), values(library, text, whole))
			}
		}
	}
}

// Patterns are compiled when a text first reaches them, which is too late to find a slip.
func TestOurPatternsAreValid(t *testing.T) {
	for _, quoted := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(noteRules, -1) {
		if _, err := regexp.Compile(quoted[1]); err != nil {
			t.Error(err)
		}
	}
}

// Cut anywhere and spliced with markup, text must still be read within its bounds.
func TestBrokenMarkupKeepsItsPlaces(t *testing.T) {
	pieces := []string{"*", "**", "_", "`", "~~", "\\", "|", "\n", "\r\n", "|--|\n", "<b>", "</", "&#95;", "&", " ", "é", "\xff", "password", ": ", "Abc" + "12345!"}
	rng := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		var text strings.Builder
		for range rng.IntN(30) {
			text.WriteString(pieces[rng.IntN(len(pieces))])
		}
		leaks, err := findLeaks(text.String())
		if err != nil {
			t.Fatal(err)
		}
		for _, l := range leaks {
			if l.start < 0 || l.start >= l.end || l.end > text.Len() {
				t.Fatalf("%q: a leak at %v", text.String(), l.span)
			}
		}
	}
}
