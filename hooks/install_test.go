package hooks_test

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gitctx/hooks"
	"gitctx/plumbing/host"
	"gitctx/plumbing/sys/git"
)

var everything = hooks.Selection{Tools: []string{"all"}}

func TestMain(m *testing.M) {
	os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Exit(m.Run())
}

// files maps paths to content. A path that ends in a slash is a folder.
type files map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func repository(t *testing.T, content files) *host.Host {
	t.Helper()
	dir := t.TempDir()
	must(git.In(dir).Run(t.Context(), "init", "--quiet", "--template="))
	content.write(t, dir)
	return must(host.Find(dir))
}

func (f files) write(t *testing.T, dir string) {
	t.Helper()
	for name, text := range f {
		folder, file := filepath.Split(dir + "/" + name)
		err := os.MkdirAll(folder, 0o755)
		if file != "" {
			err = os.WriteFile(folder+file, []byte(text), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func snapshot(t *testing.T, repo *host.Host) files {
	t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(repo.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if entry.IsDir() || entry.Name() == "_pending" {
			found[name+"/"] = ""
		} else {
			found[name] = string(must(os.ReadFile(filepath.Join(repo.Root, name))))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func wantSame(t *testing.T, got, want files) {
	t.Helper()
	both := maps.Clone(got)
	maps.Copy(both, want)
	for name := range both {
		g, inGot := got[name]
		w, inWant := want[name]
		if g != w || inGot != inWant {
			t.Errorf("%s: got (%v) %q, want (%v) %q", name, inGot, g, inWant, w)
		}
	}
}

func stateOf(entries []hooks.Entry, path string) hooks.Entry {
	for _, e := range entries {
		if e.Path == path {
			return e
		}
	}
	return hooks.Entry{}
}

func everyJSONFile(text string) files {
	all := files{}
	for _, name := range []string{".mcp.json", ".claude/settings.json", ".codex/hooks.json", ".cursor/hooks.json",
		".cursor/mcp.json", ".gemini/settings.json", ".vscode/mcp.json", ".github/mcp.json", "opencode.json"} {
		all[name] = text
	}
	return all
}

const lived = `{
    "permissions": {"allow": ["Bash(make test:*)"]},
    "mcpServers": {
        "db": { "command": "db-mcp", "args": ["--read-only"] }
    },
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "make lint"}]}
        ],
        "PostToolUse": [],
        "Notification": []
    },
    "model": "opus"
}
`

func TestUninstallRestoresTheBytes(t *testing.T) {
	t.Parallel()
	cases := map[string]files{
		"nothing":            {},
		"empty folders":      {".claude/": "", ".codex/": "", ".git/hooks/": ""},
		"lived in":           everyJSONFile(lived),
		"tabs, CRLF and BOM": everyJSONFile("\uFEFF" + strings.NewReplacer("    ", "\t", "\n", "\r\n").Replace(lived)),
		"one line":           everyJSONFile(`{"model":"opus","hooks":{"Stop":[{"hooks":[{"command":"x"}]}]}}`),
		"comments":           everyJSONFile("// ours\n{\n  \"hooks\": { /* none */ },\n  \"mcpServers\": {\n    // soon\n  },\n  \"a\": 1 // last\n}"),
		"trailing commas":    everyJSONFile("{\n  \"hooks\": {\"Stop\": [{\"hooks\": [],},],},\n  \"a\": [1,],\n}\n"),
		"empty containers":   everyJSONFile("{\n  \"hooks\": {},\n  \"mcpServers\": { },\n  \"servers\": {\n  }\n}\n"),
		"nulls":              everyJSONFile(`{"hooks": {"Stop": null}, "mcpServers": null}`),
		"empty object":       everyJSONFile("{}"),
		"only a version":     everyJSONFile("{ \"version\": 1 }\n"),
		"empty files":        everyJSONFile(""),
		"blank TOML":         {".codex/config.toml": "\n"},
		"TOML":               {".codex/config.toml": "# team\nmodel = \"o5\"\n\n[mcp_servers.db]\ncommand = \"db\" # fast\n\n"},
		"TOML, open CRLF":    {".codex/config.toml": "model = \"o5\"\r\n# end"},
	}
	for name, content := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := repository(t, content)
			before := snapshot(t, repo)
			for _, e := range must(hooks.Install(t.Context(), repo, everything)) {
				if e.State != hooks.Installed || !e.Changed {
					t.Errorf("install: %+v", e)
				}
			}
			once := snapshot(t, repo)
			for path, text := range content {
				if json.Valid([]byte(text)) && !json.Valid([]byte(once[path])) {
					t.Errorf("%s is no longer JSON: %s", path, once[path])
				}
				if strings.Contains(text, "\r\n") && strings.Count(once[path], "\n") != strings.Count(once[path], "\r\n") {
					t.Errorf("%s has mixed line ends", path)
				}
			}
			must(hooks.Install(t.Context(), repo, everything))
			wantSame(t, snapshot(t, repo), once)
			must(hooks.Uninstall(t.Context(), repo, hooks.Selection{}))
			wantSame(t, snapshot(t, repo), before)
		})
	}
}

func TestInstallFollowsTheFilesLayout(t *testing.T) {
	t.Parallel()
	repo := repository(t, files{".mcp.json": "{\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"db\"} // ours\n\t}\n}\n"})
	entries := must(hooks.Install(t.Context(), repo, everything))
	want := "{\n\t\"mcpServers\": {\n\t\t\"db\": {\"command\": \"db\"}, // ours\n\t\t\"ctx\": {\n\t\t\t\"type\": \"stdio\",\n" +
		"\t\t\t\"command\": \"mcp-ctx\",\n\t\t\t\"args\": []\n\t\t}\n\t}\n}\n"
	if got := snapshot(t, repo)[".mcp.json"]; got != want {
		t.Errorf("got\n%s", got)
	}
	if e := stateOf(entries, ".mcp.json"); !strings.Contains(e.Problem, "comments") {
		t.Errorf("no word that Claude Code ignores a file with comments: %+v", e)
	}
}

func TestUninstallKeepsLaterEditsAlsoInAnotherClone(t *testing.T) {
	t.Parallel()
	first := repository(t, files{".claude/settings.json": lived})
	must(hooks.Install(t.Context(), first, everything))
	committed := snapshot(t, first)
	maps.DeleteFunc(committed, func(name, _ string) bool { return strings.HasPrefix(name, ".git/") })
	edit := strings.NewReplacer(`"opus"`, `"sonnet"`, `"make lint"`, `"make vet"`).Replace
	committed[".claude/settings.json"] = edit(committed[".claude/settings.json"])
	committed[".codex/config.toml"] += "\n# mine\n[tui]\ntheme = \"dark\"\n"

	second := repository(t, committed)
	must(hooks.Uninstall(t.Context(), second, hooks.Selection{}))
	wantSame(t, snapshot(t, second), snapshot(t, repository(t, files{
		".claude/settings.json": strings.Replace(edit(lived), "        \"PostToolUse\": [],\n", "", 1),
		".codex/config.toml":    "\n# mine\n[tui]\ntheme = \"dark\"\n",
	})))
}

func TestInstallCuresWhatStatusFinds(t *testing.T) {
	t.Parallel()
	const ours = `{"hooks":[{"type":"command","command":"git ctx capture turn"}]}`
	cases := []struct {
		path, content string
		state         hooks.State
		gone          string
	}{
		{".claude/settings.json", `{"hooks":{"Stop":[` + ours + `]}}`, hooks.Incomplete, ""},
		{".claude/settings.json", `{"hooks":{"Stop":[` + ours + `,` + ours + `]}}`, hooks.Doubled, ""},
		{".claude/settings.json", `{"hooks":{"Stop":[{"_contexo":true,"hooks":[{"command":"ctx capture turn"}]}]}}`, hooks.Contexo, "contexo"},
		{".cursor/hooks.json", `{"version":1,"hooks":{"stop":[{"command":"/opt/ctx capture turn --agent cursor"}]}}`, hooks.Contexo, "/opt/ctx"},
		{".claude/settings.json", `{"hooks":{"PostToolUse":[{"matcher":"Read|Edit",` + ours[1:] + `],"Stop":[` + ours + `]}}`, hooks.Incomplete, `"Read|Edit"`},
		{".mcp.json", `{"mcpServers":{"contexo":{"command":"ctx","args":["mcp"]}}}`, hooks.Contexo, "contexo"},
		{".mcp.json", `{"mcpServers":{"ctx":{"command":"mcp-ctx"},"twin":{"command":"/opt/mcp-ctx"}}}`, hooks.Doubled, "twin"},
		{".codex/config.toml", "[mcp_servers.ctx]\ncommand = \"mcp-ctx\"", hooks.Incomplete, ""},
		{".gemini/settings.json", `{"mcpServers":{"ctx":{"command":"mcp-ctx"}}}`, hooks.Incomplete, ""},
		{".codex/config.toml", "[mcp_servers.contexo]\ncommand = \"ctx\"\n[mcp_servers.contexo.env]\nA = \"b\"\n", hooks.Contexo, "contexo"},
	}
	for _, c := range cases {
		repo := repository(t, files{c.path: c.content})
		if e := stateOf(must(hooks.Status(t.Context(), repo, everything)), c.path); e.State != c.state || !strings.Contains(e.Fix, "install --tool") {
			t.Errorf("status of %s: %+v", c.content, e)
		}
		if e := stateOf(must(hooks.Install(t.Context(), repo, everything)), c.path); e.State != hooks.Installed || e.Problem != "" {
			t.Errorf("install into %s: %+v", c.content, e)
		}
		if got := snapshot(t, repo)[c.path]; c.gone != "" && strings.Contains(got, c.gone) {
			t.Errorf("%q is still in %s", c.gone, got)
		}
	}
}

func TestInstallCompletesAnEntryAndKeepsTheUsersChoices(t *testing.T) {
	t.Parallel()
	const other = "[mcp_servers.db]\r\ncommand = \"db\"\r\nenv_vars = [\"PGHOST\"]\r\n"
	repo := repository(t, files{
		".codex/config.toml": other + "\r\n[mcp_servers.memory] # ours\r\ncommand = \"/opt/mcp-ctx\"\r\nenv_vars = [\"SSH_AUTH_SOCK\", {name = \"MINE\"}]\r\n" +
			"env = {GH_TOKEN = \"\"}\r\n[mcp_servers.memory.tools.ctx_pull]\r\napproval_mode = \"prompt\"\r\n",
		".gemini/settings.json": `{"mcpServers":{"ctx":{"command":"mcp-ctx","env":{"GH_TOKEN":"$BOT_TOKEN"}}},` +
			`"hooks":{"AfterAgent":[{"hooks":[{"command":"git ctx capture turn --agent gemini"}]}]}}`,
	})
	for _, e := range must(hooks.Install(t.Context(), repo, everything)) {
		if e.State != hooks.Installed {
			t.Errorf("%+v", e)
		}
	}
	after := snapshot(t, repo)
	for path, counts := range map[string]map[string]int{
		".codex/config.toml": {
			other: 1, "SSH_AUTH_SOCK": 1, "MINE": 1, "GH_TOKEN": 1, "https_proxy": 1, "ctx_pull": 1, "ctx_push": 0,
			"tools.ctx_write_page.approval_mode = \"approve\"\r\n": 1,
		},
		".gemini/settings.json": {
			"$BOT_TOKEN": 1, "$GH_TOKEN": 0, "$https_proxy": 1,
			"help.autocorrect=0": strings.Count(after[".gemini/settings.json"], "capture turn"),
		},
	} {
		for text, want := range counts {
			if got := strings.Count(after[path], text); got != want {
				t.Errorf("%q is there %d times, not %d:\n%s", text, got, want, after[path])
			}
		}
	}
	must(hooks.Uninstall(t.Context(), repo, everything))
	wantSame(t, snapshot(t, repo), snapshot(t, repository(t, files{".codex/config.toml": other})))
}

func TestInstallLeavesAloneWhatItCannotEdit(t *testing.T) {
	t.Parallel()
	content := files{
		".claude/settings.json": "{\n  \"hooks\": {\n",
		".mcp.json":             `{"mcpServers":{"ctx":{"command":"other"}}}`,
		".codex/config.toml":    "model = \n",
		".codex/hooks.json":     `{"hooks":{"Stop":"make"}}`,
		".cursor/mcp.json":      `[]`,
	}
	repo := repository(t, content)
	entries := must(hooks.Install(t.Context(), repo, everything))
	for path, text := range content {
		if e := stateOf(entries, path); e.State != hooks.Untouchable || e.Problem == "" || snapshot(t, repo)[path] != text {
			t.Errorf("%s: %+v", path, e)
		}
	}
	if e := stateOf(entries, ".cursor/hooks.json"); e.State != hooks.Installed {
		t.Errorf("one bad file stopped another: %+v", e)
	}
}

func TestInstallKeepsLinksAndModes(t *testing.T) {
	t.Parallel()
	repo := repository(t, files{"dotfiles/mcp.json": "{}\n"})
	link, target := filepath.Join(repo.Root, ".mcp.json"), filepath.Join(repo.Root, "dotfiles", "mcp.json")
	if err := os.Symlink(target, link); err != nil || os.Chmod(target, 0o600) != nil {
		t.Skip("no symlinks here")
	}
	must(hooks.Install(t.Context(), repo, everything))
	if !strings.Contains(snapshot(t, repo)["dotfiles/mcp.json"], "mcp-ctx") {
		t.Error("the link's target was not edited")
	}
	must(hooks.Uninstall(t.Context(), repo, everything))
	if must(os.Readlink(link)) != target || must(os.Stat(target)).Mode() != 0o600 || snapshot(t, repo)[".mcp.json"] != "{}\n" {
		t.Error("link, mode or content changed")
	}
}
