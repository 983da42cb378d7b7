//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gitctx/plumbing/host/session"
)

func commitAll(p place) sample {
	return p.run("git", "add", "-A").then(p.run("git", "commit", "-q", "-m", "Edit"))
}

func pushAll(p place) sample { return commitAll(p).then(p.run("git", "push", "-q", "origin", "main")) }

func syncRows(f *fixture) {
	agent := f.agent(f.ana)
	agent.call("ctx_status", nil)
	for _, via := range []string{"CLI", "MCP"} {
		push := &row{name: "push, 1 edited (" + via + ")", target: f.syncTarget(1.5)}
		pull := &row{name: "pull, 1 changed (" + via + ")", target: f.syncTarget(1.5)}
		if !f.only.MatchString(push.name) && !f.only.MatchString(pull.name) {
			continue
		}
		send, receive := func() sample { return f.ana.ctx("push", "--yes") }, func() sample { return f.ben.ctx("pull") }
		if via == "MCP" {
			reader := f.agent(f.ben)
			send = func() sample {
				return agent.call("ctx_push", arguments{"slugs": []string{string(f.lastEdited().Slug)}})
			}
			receive = func() sample { return reader.call("ctx_pull", nil) }
		}
		for range f.runs {
			f.edit(f.ana.store(), f.plainAna.dir)
			f.pair(push, func() sample { return send().saying("Pushed 1 page") }, func() sample { return pushAll(f.plainAna) })
			f.pair(pull, func() sample { return receive().saying("Pulled 1 page") }, func() sample { return f.plainBen.run("git", "pull", "-q", "--ff-only") })
		}
		f.print(push)
		f.print(pull)
	}

	look := func(int) sample { return f.plainBen.run("git", "fetch", "-q").then(f.plainBen.run("git", "status")) }
	f.compare("status", f.syncTarget(1.5), f.runs, func(int) sample { return f.ben.ctx("status").saying("drifted on server: 0") }, look)
	f.compare("pull, nothing new", f.syncTarget(1.5), f.runs, func(int) sample { return f.ben.ctx("pull").saying("Already up to date") }, look)
	bulkRows(f)
}

func bulkRows(f *fixture) {
	runs := min(f.runs, 3)
	if f.size > 10000 {
		runs = 1
	}
	filled := func(p place, folder string) place {
		for i := range f.size {
			p.write(filepath.Join(folder, f.ref(i).Path()), string(f.page(i, 0).Bytes()))
		}
		return p
	}
	emptyServer := func(name string) string {
		f.at(".").run("git", "init", "-q", "--bare", name+".git")
		return f.url(name + ".git")
	}
	f.compare("first push", f.syncTarget(2), runs, func(run int) sample {
		name := fmt.Sprint("first-push-", run)
		host := f.host(name)
		host.ctx("init", "--remote", emptyServer(name), "--no-hooks", "--no-mcp")
		f.link.restart()
		return filled(host, ".contexo").ctx("push").saying(fmt.Sprintf("Pushed %d page", f.size))
	}, func(run int) sample {
		name := fmt.Sprint("first-plain-push-", run)
		clone := f.at(name)
		clone.run("git", "init", "-q")
		clone.run("git", "config", "gc.auto", "0") // or its gc would run on into the next timing
		clone.run("git", "remote", "add", "origin", emptyServer(name))
		return pushAll(filled(clone, "."))
	})
	f.compare("first pull, until search answers", f.syncTarget(3), runs, func(run int) sample {
		host := f.host(fmt.Sprint("first-pull-", run))
		return host.ctx("init", "--remote", f.oursURL, "--no-hooks", "--no-mcp").then(host.ctx("search", "--", f.query(run)).saying("(concept)"))
	}, func(run int) sample {
		return f.at(fmt.Sprint("first-clone-", run)).run("git", "clone", "-q", f.plainURL, ".")
	})
}

func readRows(f *fixture) {
	grep := func(run int) sample {
		s, _ := f.plainBen.try("grep", "-ril", "--", f.words[500+run], "wiki", "raw")
		return s
	}
	slug := func(run int) string { return string(f.ref(run * 7 % f.size).Slug) }
	agent := f.agent(f.ben)
	agent.call("ctx_search", arguments{"query": "the first search builds the index"})
	f.compare("search (MCP)", f.target(0.2), f.runs, func(run int) sample { return agent.call("ctx_search", arguments{"query": f.query(run)}) }, grep)
	f.compare("read (MCP)", f.target(0.2), f.runs, func(run int) sample { return agent.call("ctx_read", arguments{"slug": slug(run)}).saying("Decision") }, grep)
	f.compare("search (CLI)", f.target(1), f.runs, func(run int) sample { return f.ben.ctx("search", "--", f.query(run)) }, grep)
	f.compare("why (CLI)", f.target(1), f.runs, func(int) sample { return f.ben.ctx("why", codeFile(0)).saying(slug(0)) }, grep)
	f.compare("show (CLI)", f.target(1), f.runs, func(run int) sample { return f.ben.ctx("show", slug(run)).saying("Decision") }, grep)
	f.compare("history of a page", f.target(0.2), f.runs, func(int) sample { return f.ben.ctx("history", slug(0)) },
		func(int) sample { return f.plainBen.run("git", "log", "--", f.ref(0).Path()) })
	f.compare("stale, beside the host's git status", f.target(10), f.runs, func(int) sample { return f.ben.ctx("stale") },
		func(int) sample { return f.ben.run("git", "status") })
	f.compare("ctx_write_page", f.target(0.4), f.runs, func(run int) sample {
		p := f.page(f.size+run, 0)
		return agent.call("ctx_write_page", arguments{"slug": p.Slug, "type": p.Type, "body": p.Body, "tags": p.Tags, "reasoning_summary": p.Summary})
	}, func(run int) sample {
		p := f.page(f.size+run, 0)
		f.plainBen.write(p.Path(), string(p.Bytes()))
		return commitAll(f.plainBen)
	})
}

func (p place) agentHook(event, session, fields string) sample {
	return p.with(fmt.Sprintf(`{"hook_event_name":%q,"session_id":%q,"cwd":%q,%s}`, event, session, p.dir, fields)).ctx("capture", "turn")
}

func (p place) readHook(session, file string) sample {
	return p.agentHook("PostToolUse", session, fmt.Sprintf(`"tool_name":"Read","tool_input":{"file_path":%q}`, filepath.Join(p.dir, file)))
}

func hookRows(f *fixture) {
	version := func(int) sample { return f.ben.ctx("version") }
	transcript := filepath.Join(f.dir, "transcript.jsonl")
	appendTurns(transcript, 0, 2500)
	f.compare("capture hook, 50 MB transcript", f.hookTarget(1.5), f.runs, func(run int) sample {
		appendTurns(transcript, 2500+run, 1)
		s := f.ben.agentHook("Stop", "capture", fmt.Sprintf(`"prompt_id":"p%d","transcript_path":%q,"last_assistant_message":"Done."`, run, transcript))
		s.output = string(must(os.ReadFile(filepath.Join(f.ben.store(), "raw/sessions/_pending/capture.jsonl"))))
		return s.saying(fmt.Sprint("question ", 2500+run))
	}, version)
	f.compare("recall hook, anchored file", f.hookTarget(3), f.runs, func(run int) sample {
		return f.ben.readHook(fmt.Sprint("recall", run), codeFile(0)).saying("additionalContext")
	}, version)
	f.compare("recall hook, other file", f.hookTarget(3), f.runs, func(int) sample { return f.ben.readHook("recall", "README.md") }, version)
	f.compare("recall hook, 2 KB prompt", f.hookTarget(3), f.runs, func(run int) sample {
		about := f.page(run, 0)
		prompt := about.Summary + "\n" + session.Cut(about.Body, 2<<10-len(about.Summary))
		return f.ben.agentHook("UserPromptSubmit", fmt.Sprint("prompt", run), fmt.Sprintf(`"prompt":%s`, must(json.Marshal(prompt)))).saying("additionalContext")
	}, version)
	f.compare("hook, nothing to say", f.hookTarget(1.5), f.runs, func(int) sample {
		return f.ben.agentHook("PostToolUse", "quiet", `"tool_name":"Bash","tool_input":{"command":"make test"},"tool_response":{"stdout":"ok"}`).saying("{}")
	}, version)
	f.compare("recall hook, session start", f.hookTarget(3), f.runs, func(run int) sample {
		return f.ben.agentHook("SessionStart", fmt.Sprint("start", run), `"source":"startup"`).saying("additionalContext")
	}, version)
	f.compare("git hook, post-commit", f.hookTarget(3), f.runs, func(run int) sample {
		file := codeFile(run * functionsPerFile % len(f.anchors))
		f.ben.write(file, strings.Replace(string(must(os.ReadFile(filepath.Join(f.ben.dir, file)))), "return n * n", "return n + n", 1))
		f.ben.run("git", "commit", "-qam", "Change a function")
		return f.ben.ctx("git-hook", "post-commit").saying("stale")
	}, version)
	for _, hook := range []string{"pre-push", "post-merge"} {
		f.compare("git hook, "+hook, f.hookTarget(3), f.runs, func(int) sample { return f.ben.ctx("git-hook", hook) }, version)
	}
}

// appendTurns adds Claude Code turns of 20 KB each.
func appendTurns(path string, first, count int) {
	file := must(os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644))
	out := bufio.NewWriter(file)
	for turn := first; turn < first+count; turn++ {
		fmt.Fprintf(out, `{"type":"user","uuid":"u%[1]d","message":{"role":"user","content":"question %[1]d"}}
{"type":"assistant","message":{"role":"assistant","content":[{"type":"tool_use","id":"t","name":"Read","input":{"file_path":"README.md"}}]}}
{"type":"user","message":{"role":"user","content":[{"type":"tool_result","tool_use_id":"t","content":%[2]q}]}}
{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Done."}]}}
`, turn, strings.Repeat("some code ", 2000))
	}
	check(out.Flush())
	check(file.Close())
}
