// Package secretstest invents credentials for tests. They are built at run time,
// so that no file of the project holds anything shaped like a token.
package secretstest

import (
	"encoding/base64"
	"math/rand/v2"
	"strings"
)

// Credential is an invented credential.
type Credential struct {
	Kind string
	// Text is the credential as someone would paste it, on one line.
	Text string
	// Secret is the part of Text that must never be echoed.
	Secret string
}

const (
	digits  = "0123456789"
	lower   = "abcdefghijklmnopqrstuvwxyz"
	upper   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hex     = digits + "abcdef"
	alnum   = digits + lower + upper
	base32  = upper + "234567"
	letters = lower + upper
)

type source struct{ *rand.Rand }

func newSource(seed uint64) source { return source{rand.New(rand.NewPCG(seed, 1))} }

func (s source) draw(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[s.IntN(len(alphabet))]
	}
	return string(out)
}

// Credentials returns one credential of each of the common kinds. The same seed gives the same values.
func Credentials(seed uint64) []Credential {
	s := newSource(seed)
	token := func(kind, prefix, secret string) Credential { return Credential{kind, prefix + secret, secret} }
	within := func(kind, before, secret, after string) Credential {
		return Credential{kind, before + secret + after, secret}
	}
	segment := func(json string) string { return base64.RawURLEncoding.EncodeToString([]byte(json)) }
	return []Credential{
		token("aws-key-id", "AKIA", s.draw(base32, 16)),
		token("aws-secret-key", "aws_secret_access_key = ", s.draw(alnum, 40)),
		token("google-api-key", "AIza", s.draw(alnum, 35)),
		within("azure-storage-key", "AccountName=acme;AccountKey=", s.draw(alnum, 86), "=="),
		token("digitalocean-token", "dop_v1_", s.draw(hex, 64)),
		token("github-token", "ghp_", s.draw(alnum, 36)),
		token("github-fine-grained-token", "github_pat_", s.draw(alnum, 22)+"_"+s.draw(alnum, 59)),
		token("github-oauth-token", "gho_", s.draw(alnum, 36)),
		token("gitlab-token", "glpat-", s.draw(alnum, 20)),
		token("slack-bot-token", "xoxb-", s.draw(digits, 12)+"-"+s.draw(digits, 12)+"-"+s.draw(alnum, 24)),
		token("slack-webhook", "https://hooks.slack.com/services/", "T"+s.draw(base32, 8)+"/B"+s.draw(base32, 10)+"/"+s.draw(alnum, 24)),
		token("stripe-key", "sk_live_", s.draw(alnum, 32)),
		token("openai-key", "sk-", s.draw(alnum, 20)+"T3Blbk"+"FJ"+s.draw(alnum, 20)),
		token("anthropic-key", "sk-ant-api03-", s.draw(alnum, 93)+"AA"),
		token("huggingface-token", "hf_", s.draw(letters, 34)),
		token("npm-token", "npm_", s.draw(alnum, 36)),
		token("pypi-token", "pypi-AgEIcHlwaS5vcmc", s.draw(alnum, 70)),
		token("sendgrid-key", "SG.", s.draw(alnum, 22)+"."+s.draw(alnum, 43)),
		token("shopify-token", "shpat_", s.draw(hex, 32)),
		token("vault-token", "hvs.", s.draw(alnum, 95)),
		token("age-key", "AGE-SECRET-KEY-1", s.draw("QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L", 58)),
		token("jwt", segment(`{"alg":"HS256","typ":"JWT"}`)+"."+segment(`{"sub":"`+s.draw(digits, 12)+`"}`)+".", s.draw(alnum, 43)),
		token("bearer-header", "Authorization: Bearer ", s.draw(alnum, 39)+s.draw(digits, 1)),
		within("postgres-url", "postgres://billing:", s.draw(alnum, 18), "@db.acme.internal:5432/billing"),
		within("mongodb-url", "mongodb+srv://app:", s.draw(alnum, 18), "@cluster0.acme.internal/app"),
		within("https-url", "https://deploy:", s.draw(alnum, 18), "@git.acme.internal/acme/api.git"),
		within("password", `DB_PASSWORD="`, s.draw(alnum, 15)+s.draw(digits, 1), `"`),
		within("private-key", pemLine("BEGIN")+`\n`, s.draw(alnum, 64), `\n`+s.draw(alnum, 64)+`\n`+pemLine("END")),
	}
}

// PrivateKey returns an invented key in PEM form, over several lines.
func PrivateKey(seed uint64) string {
	s := newSource(seed)
	lines := []string{pemLine("BEGIN")}
	for range 25 {
		lines = append(lines, s.draw(alnum+"+/", 64))
	}
	return strings.Join(append(lines, pemLine("END")), "\n")
}

func pemLine(edge string) string { return "-----" + edge + " RSA PRIVATE KEY-----" }
