//go:build unix

package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"time"

	"gitctx/plumbing/page"
)

func once(name string, s sample) {
	fmt.Printf("| %s | %s | %s |\n", name, milliseconds(s.took), megabytes(s.peak))
}

// timed runs a command that may report findings with its exit code.
func (p place) timed(command string) {
	s, _ := p.try("git", strings.Fields("ctx "+command)...)
	if strings.Contains(s.output, "error: ") && strings.Contains(s.output, "\nfix: ") || strings.Contains(s.output, "panic: ") {
		log.Panicf("%s:\n%.2000s", command, s.output)
	}
	once("`"+command+"`", s)
}

// everythingOnce times what has no target, to find what grows faster than its job.
func everythingOnce(f *fixture) {
	fmt.Println("| Operation | Time | Peak |\n|---|---|---|")
	f.ana.ctx("search", "the first search builds the index")
	commandsOnce(f)
	toolsOnce(f)
	largePageOnce(f)
	webOnce(f)
	f.ana.timed("detach")
}

func commandsOnce(f *fixture) {
	slug := string(f.ref(0).Slug)
	f.ana.env = append(f.ana.env, "GIT_EDITOR=echo Edited. >>")
	for i := range 100 {
		f.at("notes").write(fmt.Sprintf("note-%d.md", i), f.page(f.size+i, 0).Body)
	}
	once("`write`", f.ana.with("A body.").ctx("write", "fresh", "--type", "concept"))
	for _, command := range []string{
		"version", "remote", "ls", "ls --json", "log", "activity", "show " + slug + "@HEAD~1", "diff " + slug, "evolution " + slug, "blame " + slug,
		"edit fresh", "mv fresh renamed", "rm renamed", "restore renamed", "verify " + slug, "stale --check", "lint",
		"import ../notes", "push --dry-run", "push --yes", "pull --full", "status --no-drift", "restore renamed --forget",
		"hooks install", "hooks status", "mcp install", "mcp status", "mcp guide", "capture status", "init", "remote set " + f.oursURL, "doctor",
		"hooks uninstall", "mcp uninstall",
	} {
		f.ana.timed(command)
		f.settle()
	}
	for _, hook := range []string{"post-checkout", "post-rewrite"} {
		f.ana.timed("git-hook " + hook)
		f.settle()
	}
}

func toolsOnce(f *fixture) {
	slug := f.ref(0).Slug
	once("prompt hook", f.ana.agentHook("UserPromptSubmit", "once", `"turn_id":"1","prompt":"Why?"`))
	once("reply hook", f.ana.agentHook("Stop", "once", `"turn_id":"1","last_assistant_message":"Because."`))
	agent := f.agent(f.ana)
	for _, call := range []struct {
		tool string
		args arguments
	}{
		{"ctx_status", nil}, {"ctx_read", nil}, {"ctx_why", arguments{"path": codeFile(0)}},
		{"ctx_history", arguments{"slug": slug}}, {"ctx_diff", arguments{"slug": slug}}, {"ctx_evolution", arguments{"slug": slug}},
		{"ctx_edit_page", arguments{"slug": slug, "action": "append", "section": "Details", "text": "More."}},
		{"ctx_capture_session", nil}, {"ctx_push", nil}, {"ctx_push", arguments{"no_distill": true}},
	} {
		once(call.tool, agent.call(call.tool, call.args))
	}
	for _, uri := range []string{"ctx://index", "ctx://tags", "ctx://wiki/" + string(slug), "ctx://search?q=retry"} {
		once(uri, agent.read(uri))
	}
}

func largePageOnce(f *fixture) {
	var body strings.Builder
	random := rand.New(rand.NewPCG(f.options.seed, 2))
	for part := 0; body.Len() < page.MaxSize-10000; part++ {
		fmt.Fprintf(&body, "## Part %d\n\n%s\n\n", part, f.text(random, 2000))
	}
	write := func(p place, text string) sample { return p.with(text).ctx("write", "large", "--type", "concept") }
	once("1 MiB page: write", write(f.ana, body.String()))
	once("1 MiB page: push", f.ana.ctx("push", "--yes"))
	once("1 MiB page: pull", f.ben.ctx("pull"))
	write(f.ana, "Ana's opening.\n\n"+body.String())
	write(f.ben, body.String()+"Ben's ending.\n")
	f.ana.ctx("push", "--yes")
	once("1 MiB page: pull and merge", f.ben.ctx("pull"))
	write(f.ben, "Ben's opening.\n\n"+body.String())
	write(f.ana, "Another opening.\n\n"+body.String())
	f.ana.ctx("push", "--yes")
	_, _ = f.ben.try("git", "ctx", "pull")
	once("1 MiB page: resolve", f.ben.ctx("resolve", "large", "--theirs"))
	for _, command := range []string{"show", "diff", "blame", "search"} {
		once("1 MiB page: "+command, f.ana.ctx(command, "large"))
	}
	once("1 MiB page: ctx_read", f.agent(f.ana).call("ctx_read", arguments{"slug": "large"}))
}

func webOnce(f *fixture) {
	server := f.ana.command(f.bin+"/git-ctx", "web")
	out := must(server.StdoutPipe())
	check(server.Start())
	defer func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}()
	address := must(url.Parse(strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))))
	shown := "page/concept/" + string(f.ref(0).Slug)
	for _, view := range []string{"", "search?q=retry+queue", shown, shown + "/evolution", shown + "/graph", "page/concept/large", "graph", "code", "activity"} {
		target := address
		if view != "" {
			target = must(address.Parse(view))
		}
		start := time.Now()
		response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(context.Background(), http.MethodGet, target.String(), nil)))
		check(err)
		must(io.Copy(io.Discard, response.Body))
		check(response.Body.Close())
		if response.StatusCode != http.StatusOK {
			log.Panicf("%s: %s", target, response.Status)
		}
		once("web /"+view, sample{took: time.Since(start)})
	}
}
