package main

import (
	"path/filepath"
	"strings"
)

const (
	codeFile = "billing/trial.go"
	code     = `package billing

// StartTrial gives one customer a free period.
func StartTrial(sub *Subscription) {
	sub.TrialDays = 14
}
`
	slug       = "stripe-subscription"
	sourceSlug = "stripe-subscription-reasoning"
	conclusion = "A trial belongs to the subscription; prices are shared."
	rejected   = "A trial on the price: every customer on that plan would get it."

	concept = "## Concepts\n\nStartTrial sets the trial on the subscription.\n\n" +
		"## Agent Reasoning\n\nSales grant trials to one customer at a time.\n"
	source = "## Decision\n\n" + conclusion + "\n\n## Rejected alternatives\n\n- " + rejected + "\n"
)

func play(s *stage) {
	ana, ben := s.person("ana"), s.person("ben")
	remote := filepath.Join(s.dir, "acme-api.git")

	s.scene("Ana sets git-ctx up. The server is the code's own git remote.")
	ana.offstage("", "init", "--bare", remote)
	ana.offstage("", "clone", remote, ".")
	ana.git("ctx", "init", "--remote", "origin").has("refs/ctx/main")
	ana.save(codeFile, code)
	ana.offstage("", "add", "-A")
	ana.offstage("", "commit", "-m", "Add trials")
	ana.offstage("", "push", "origin", "main")

	s.scene("Ben clones the code. The committed .contexo.toml spares him the flag.")
	ben.offstage("", "clone", remote, ".")
	ben.git("ctx", "init").has("refs/ctx/main")

	share(ana)
	reader := ben.agent()
	learn(reader)
	goStale(reader)
	s.say(heading, "\nDone: no service was started, and no model was called.")
}

func share(ana *person) {
	ana.scene("Ana's agent settles a question. A hook records the turn, on her machine only.")
	agent := ana.agent()
	const question = "Should the free trial go on the price or on the subscription?"
	agent.answers(question, codeFile, "On the subscription. Prices are shared, so everyone on the plan would get it.")
	ana.git("ctx", "capture", "status").has("ana-session")

	ana.scene(`Ana says "share that". The agent writes a page, and is asked once for the reasoning.`)
	agent.call("ctx_write_page", object{
		"slug": slug, "type": "concept", "tags": []string{"stripe", "billing"},
		"reasoning_summary": conclusion, "code": []string{codeFile + "#StartTrial"}, "body": concept,
	}).show().has("Wrote wiki/concepts/" + slug + ".md")
	agent.call("ctx_push", object{}).excerpt("PUSH_PAUSED", "STEP 1", "STEP 2", "STEP 3", question)
	agent.call("ctx_write_page", object{
		"slug": sourceSlug, "type": "source", "reasoning_summary": "Why the trial is not on the price", "body": source,
	}).show().has("Wrote raw/sessions/" + sourceSlug + ".md")
	agent.call("ctx_push", object{"distill_done": true, "source_slug": sourceSlug}).show().has("Pushed 2 page(s)")
}

func learn(ben *agent) {
	ben.scene("Ben pulls. His agent is handed the page from his prompt alone, and nothing for small talk.")
	ben.git("ctx", "pull").has(slug)
	ben.hears("Good morning! Please run the tests.").lacks(slug)
	ben.hears("Sales want a longer trial for one customer. Can we put it on the Stripe price?").show().has(conclusion, rejected)

	ben.scene("The agent can read on.")
	ben.call("ctx_read", object{"slug": slug}).show().has("Shared knowledge page", "author: ana", conclusion, sourceSlug)
	ben.call("ctx_read", object{"slug": sourceSlug, "section": "Rejected alternatives"}).show().has(rejected)
	ben.git("ctx", "log").has("ana — agent push (2 pages)")

	ben.scene("In a new context, opening the code is enough too.")
	ben.hook("SessionStart", object{"source": "clear"})
	ben.opens(codeFile).show().has(conclusion, rejected)
}

func goStale(ben *agent) {
	ben.scene("Ben changes that function. The page reads as stale until someone verifies it.")
	ben.save(codeFile, strings.Replace(code, "14", "30", 1))
	ben.git("commit", "-qam", "Make trials longer").has("stale", slug)
	ben.call("ctx_read", object{"slug": slug}).excerpt("STALE_NOTICE", "has changed", codeFile, "Make trials longer", "git ctx verify")
	ben.git("ctx", "verify", slug)
	ben.call("ctx_read", object{"slug": slug}).excerpt("Shared knowledge page", conclusion).lacks("STALE_NOTICE")
}
