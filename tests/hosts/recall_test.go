//go:build hosts && linux

package hosts

import (
	"strings"
	"testing"

	"gitctx/tests/testkit"
)

// The test of each moment also checks the request before it: move N is answered in request N+1.

func TestStartAndSmallTalk(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		turn := d.ask(smallTalk, moves(d.shell("cat util/plain.go")))
		d.wantInMain("start", turn.main[0])
		testkit.Equal(t, strings.Count(turn.main[0], "Relevant pages arrive unasked"), 1)
		testkit.Contains(t, turn.main[0], "Call ctx_push only when the user asks to share.")
		testkit.Contains(t, turn.last(), "setting = 8014")
		d.wantInMain("a file without pages", turn.last())
	})
}

func TestPrompt(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		turn := d.ask(aboutRetries, moves(d.shell("cat "+retries.code)))
		d.wantInMain("prompt", turn.main[0], retries)
		d.wantInMain("then its file", turn.last(), retries)
	})
}

func TestPromptThatNamesAFile(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		d.wantInMain("prompt", d.ask("Tidy up @"+trial.code, script{}).last(), trial)
	})
}

func TestResume(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		d.ask(aboutRetries, moves(say("It is checked.")))
		turn := d.resume(aboutRetries, script{})
		testkit.Contains(t, turn.last(), "It is checked.")
		d.wantInMain("resume", turn.last(), retries)
	})
}

// Gemini CLI has no hook after it compresses a conversation.
func TestCompaction(t *testing.T) {
	on(t, []*host{claude, codex}, func(t *testing.T, d *desk) {
		d.wantInMain("before", d.ask(vague, moves(d.shell("cat "+trial.code), say("Seen."))).last(), trial)
		if d.host == claude {
			if output, err := d.start(d.model.begin("/compact", moves(say("A summary."))), true); err != nil {
				t.Fatal(err, output)
			}
		} else {
			// Codex compacts before the turn that follows a full context.
			d.resume(vague, moves(move{say: "Full.", tokens: 10_000_000}))
		}
		turn := d.resume(smallTalk, moves(d.shell("cat "+trial.code)))
		testkit.Contains(t, turn.main[0], "A summary.")
		d.wantInMain("after", turn.main[0])
		d.wantInMain("the file again", turn.last(), trial)
	})
}

func TestReadByTool(t *testing.T) {
	on(t, []*host{claude, gemini}, func(t *testing.T, d *desk) {
		read := d.read(d.Path(trial.code))
		turn := d.ask(vague, moves(read, read))
		d.wantInMain("before", turn.main[0])
		d.wantInMain("read", turn.main[1], trial)
		d.wantInMain("read again", turn.main[2], trial)
	})
}

func TestReadByShell(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		turn := d.ask(vague, moves(d.shell("cat "+thumbnails.code), d.shell("sed -n 1,3p "+tokens.code), d.shell("cat "+tokens.code)))
		d.wantInMain("before", turn.main[0])
		d.wantInMain("cat", turn.main[1], thumbnails)
		d.wantInMain("sed -n", turn.main[2], thumbnails, tokens)
		d.wantInMain("read again", turn.main[3], thumbnails, tokens)
	})
}

// The file is new, since a host may insist on a read before it changes one.
// No host asks its model between our hook and the edit, so the page comes with the result.
func TestEdit(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		file := d.Path(migrations.code + "002.sql")
		turn := d.ask(vague, moves(d.create(file, "select 2;")))
		testkit.Contains(t, d.ReadFile(file), "select 2;")
		d.wantInMain("before", turn.main[0])
		d.wantInMain("edit", turn.main[1], migrations)
	})
}

func TestFailedCommand(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		turn := d.ask(vague, moves(d.shell("ls no-such-folder"), d.shell("sh export.sh"), d.shell("sh export.sh")))
		d.wantInMain("another failure", turn.main[1])
		d.wantInMain("the failure", turn.main[2], ledger)
		d.wantInMain("the failure again", turn.main[3], ledger)
	})
}

func TestSubagent(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		turn := d.ask(vague, script{
			main:     append(d.delegate(aboutRetries), d.shell("cat "+retries.code+" "+trial.code)),
			task:     aboutRetries,
			subagent: []move{d.shell("cat " + trial.code), d.conclude("It is checked.")},
		})
		d.wantInSubagent("its task", turn.subagent[0], retries)
		d.wantInSubagent("its read", turn.subagent[1], retries, trial)
		d.wantInMain("the main agent, once it has the conclusion", turn.main[len(turn.main)-2])
		d.wantInMain("the main agent's read", turn.last(), retries, trial)
	})
}

func TestPageThatWasReadIsNotRecalled(t *testing.T) {
	on(t, hosts, func(t *testing.T, d *desk) {
		turn := d.ask(vague, moves(d.ours("ctx_read", object{"slug": trial.slug}), d.shell("cat "+trial.code)))
		d.wantInMain("ctx_read", turn.main[1], trial)
		d.wantInMain("then its file", turn.main[2], trial)
	})
}
