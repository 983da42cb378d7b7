//go:build hosts && linux

package hosts

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

type record struct{ User, Assistant string }

// captured gives the records of every buffer.
func (d *desk) captured() []record {
	d.t.Helper()
	buffers, _ := filepath.Glob(d.Path(".contexo/raw/sessions/_pending/*.jsonl"))
	var records []record
	for _, buffer := range buffers {
		for line := range strings.Lines(d.ReadFile(buffer)) {
			var r record
			if err := json.Unmarshal([]byte(line), &r); err != nil {
				d.t.Fatal(err)
			}
			records = append(records, r)
		}
	}
	return records
}

func (d *desk) wantCaptured(want ...record) {
	d.t.Helper()
	if got := d.captured(); !slices.Equal(got, want) {
		d.t.Errorf("captured %q\nwant %q", got, want)
	}
}

// Neither the file's content nor the recalled pages are the user's words.
func TestEachTurnIsCapturedOnceAsTyped(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		withFile := "Tidy up @" + trial.code
		d.ask(aboutRetries, moves(d.shell("cat "+tokens.code), say("It is checked.")))
		d.resume(withFile, moves(say("It is tidy.")))
		d.wantCaptured(record{aboutRetries, "It is checked."}, record{withFile, "It is tidy."})
	})
}

func TestTurnThatAnotherHookProlongsIsCapturedOnce(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		const blockOnce = `mkdir ~/blocked 2>/dev/null && echo '{"decision":"block","reason":"Run the linter."}' || echo {}`
		list := `"` + d.stopEvent + `": [`
		d.Replace(d.hookFile, list, list+encode(object{"hooks": []object{{"type": "command", "command": blockOnce}}})+",")
		d.ask(vague, moves(say("First."), say("Second.")))
		records := d.captured()
		if len(records) != 1 || records[0].User != vague || strings.Join(strings.Fields(records[0].Assistant), " ") != "First. Second." {
			t.Errorf("captured %q", records)
		}
	})
}

func TestInterruptedTurnIsCaptured(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		d.ask(smallTalk, moves(say("Fine.")))
		d.resume("Rewrite it all.", moves(d.shell("cat util/plain.go"), move{interrupt: true}))
		d.resume("No, leave it.", moves(say("Left.")))
		var prompts []string
		for _, r := range d.captured() {
			prompts = append(prompts, r.User)
		}
		testkit.Equal(t, strings.Join(prompts, "|"), smallTalk+"|Rewrite it all.|No, leave it.")
	})
}

func TestSubagentsConclusionIsCaptured(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		const conclusion = "The provider sends each event twice."
		d.ask(vague, script{main: append(d.delegate(aboutRetries), say("Found it.")), task: aboutRetries, subagent: []move{d.conclude(conclusion)}})
		all := encode(d.captured())
		for _, text := range []string{conclusion, vague, "Found it."} {
			if strings.Count(all, text) != 1 {
				t.Errorf("want %q once in %s", text, all)
			}
		}
		testkit.Lacks(t, all, retries.phrase)
	})
}

func TestBackgroundSubagentsNoticeIsNoPrompt(t *testing.T) {
	on(t, []*host{claude}, func(t *testing.T, d *desk) {
		start := d.delegate(aboutRetries)[0]
		start.args["run_in_background"] = true
		turn := d.ask(vague, script{main: []move{start}, task: aboutRetries, subagent: []move{say(thumbnails.summary)}})
		d.wantInSubagent("its task", turn.subagent[0], retries)
		testkit.Contains(t, turn.last(), "<task-notification>")
		d.wantInMain("its notice", turn.last())
		testkit.Equal(t, strings.Count(encode(d.captured()), thumbnails.summary), 1)
	})
}

func TestPushInTheFirstTurnPauses(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		if d.host == codex {
			d.flags = []string{"-c", `mcp_servers.ctx.tools.ctx_push.approval_mode="approve"`} // the user's yes
		}
		const prompt = "Write down why refunds wait, and share it."
		turn := d.ask(prompt, moves(d.writeRefunds(), d.ours("ctx_push", object{}),
			d.ours("ctx_push", object{"distill_done": true, "source_slug": "refund-reasoning", "source_body": "## Decision\n\nWait a day."})))
		testkit.Lacks(t, turn.main[1], "distill_required")
		testkit.Contains(t, turn.main[2], "distill_required")
		if strings.Count(turn.main[2], prompt) <= strings.Count(turn.main[1], prompt) {
			t.Error("the pause does not show the turn in progress")
		}
		testkit.Contains(t, turn.main[3], "Pushed 2 page(s)")
	})
}
