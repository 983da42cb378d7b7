//go:build hosts && linux

package hosts

import (
	"fmt"
	"slices"
	"strings"
)

// page is known in a request by its phrase, which is in its summary and nowhere else.
type page struct{ slug, code, phrase, summary, body string }

var (
	retries = page{"invoice-webhook-retries", "billing/webhook.go", "so nobody is charged twice",
		"Invoice webhook retries carry an idempotency key",
		"The payment provider retries an invoice webhook after a timeout, which made duplicate invoices. Each delivery is deduplicated by its idempotency key."}
	trial = page{"trial-length", "plans/trial.go", "as a month lost us buyers",
		"A free trial lasts fourteen days", "Conversion of a free trial to a paid plan fell when it was longer."}
	thumbnails = page{"thumbnail-sizes", "media/thumbnail.go", "since odd widths blur on phones",
		"Thumbnails are resized to multiples of eight pixels", "The image scaler works in blocks of eight pixels."}
	tokens = page{"login-token-expiry", "auth/token.go", "which the auditors insisted on",
		"Login tokens expire after twenty minutes", "A refresh token renews the login silently."}
	migrations = page{"migration-order", "db/migrations/", "because replicas apply them by name",
		"Schema migrations are numbered and never renamed", "A new migration takes the next free number."}
	ledger = page{"ledger-lock", "", "left behind by a killed exporter",
		"ELEDGERLOCK means a stale ledger lock file", "The export fails with:\n\n    " + ledgerError + "\n\nDelete the lock file and run the export again."}

	pages = []page{retries, trial, thumbnails, tokens, migrations, ledger}
)

const (
	ledgerError  = "ELEDGERLOCK: cannot acquire ledger lock, held by exporter"
	aboutRetries = "Customers get duplicate invoices when the payment provider retries the invoice webhook. Is the idempotency key checked?"
	smallTalk    = "Good morning! How are you today?"
	vague        = "Please carry on."
	sourceCode   = "package acme\n\nconst setting = 8014\n"
)

// writePages shares the pages, and the code that they are about.
func (d *desk) writePages() {
	for _, file := range []string{retries.code, trial.code, thumbnails.code, tokens.code, migrations.code + "001.sql", "util/plain.go"} {
		d.WriteFile(file, sourceCode)
	}
	d.WriteFile("export.sh", fmt.Sprintf("echo %q >&2\nexit 1\n", ledgerError))
	d.Commit("Add the code and the wiring")
	d.Git("push", "-q", "origin", "main")
	for _, p := range pages {
		d.Write(p.slug, "concept", fmt.Sprintf("---\nreasoning_summary: %s, %s.\ncode: [%s]\n---\n%s\n", p.summary, p.phrase, p.code, p.body))
	}
	d.Ctx("push", "--yes", "-m", "Share the decisions")
	d.atStart = d.WithInput(encode(object{"hook_event_name": "SessionStart", "source": "startup", "session_id": "earlier", "cwd": d.Dir})).Ctx("capture", "turn")
	if !slices.ContainsFunc(pages, func(p page) bool { return strings.Contains(d.atStart, p.phrase) }) {
		d.t.Fatalf("a session starts without any page: %s", d.atStart)
	}
}

// wantInMain checks that a request has the start of the session once, each given page once more, and no other page.
func (d *desk) wantInMain(moment, request string, recalled ...page) {
	d.t.Helper()
	d.want(moment, request, d.atStart, recalled)
}

// wantInSubagent checks that a request has each given page once, and no other.
func (d *desk) wantInSubagent(moment, request string, recalled ...page) {
	d.t.Helper()
	d.want(moment, request, "", recalled)
}

func (d *desk) want(moment, request, atStart string, recalled []page) {
	d.t.Helper()
	for _, p := range pages {
		want := strings.Count(atStart, p.phrase)
		if slices.Contains(recalled, p) {
			want++
		}
		if got := strings.Count(request, p.phrase); got != want {
			d.t.Errorf("%s: %s is in the request %d times, not %d", moment, p.slug, got, want)
		}
	}
}
