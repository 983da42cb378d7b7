package hooks

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// tomlServerFile wires the MCP server into a TOML file as [mcp_servers.NAME].
// It edits lines, and parses the result to be sure of it.
type tomlServerFile struct {
	file      string
	variables []string // passed on to the server
	approved  []string // tools that run without a question
}

func (f tomlServerFile) path() string { return f.file }

// tomlServers gives the file's servers, by owner.
func tomlServers(text string) (map[owner][]tomlServer, error) {
	var config struct {
		Servers map[string]tomlServer `toml:"mcp_servers"`
	}
	_, err := toml.Decode(text, &config)
	servers := map[owner][]tomlServer{}
	for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
		server := config.Servers[name]
		server.name = name
		who := serverOwner(name, server.Command)
		servers[who] = append(servers[who], server)
	}
	return servers, err
}

func (f tomlServerFile) inspect(content []byte) (State, string, error) {
	servers, err := tomlServers(string(content))
	ours := servers[gitCtx]
	complete := len(ours)
	if complete > 0 && !f.isComplete(ours[0]) {
		complete = 0
	}
	return stateOf(complete, len(ours), len(servers[contexo])), "", err
}

func (f tomlServerFile) install(content []byte, _ blanks) ([]byte, error) {
	text := string(content)
	servers, err := tomlServers(text)
	switch {
	case err != nil:
		return nil, err
	case len(servers[gitCtx]) > 0:
		if text, err = f.complete(text, servers[gitCtx][0]); err != nil {
			return nil, err
		}
		return withoutTables(text, append(servers[contexo], servers[gitCtx][1:]...))
	case hasServer(servers[stranger], serverName):
		return nil, errNameTaken
	}
	for line := range strings.Lines(text) {
		if key, _, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "mcp_servers" {
			return nil, errors.New("mcp_servers is an inline table, which cannot be added to")
		}
	}
	// The file ends as it did, with a line end or without, so that removal restores it.
	table := "[mcp_servers." + serverName + "]\ncommand = \"mcp-ctx\"\nenv_vars = [" + tomlItems(f.variables) + "\n]" + tomlApprovals(f.approved)
	switch {
	case text == "":
		table += "\n"
	case strings.HasSuffix(text, "\n"):
		table = "\n" + table + "\n"
	default:
		table = "\n\n" + table
	}
	return withoutTables(text+withLineEndsOf(text, table), servers[contexo])
}

func (f tomlServerFile) uninstall(content []byte, _ blanks) ([]byte, error) {
	servers, err := tomlServers(string(content))
	if err != nil {
		return nil, err
	}
	rest, err := withoutTables(string(content), servers[gitCtx])
	return unlessBlank(rest), err
}

func hasServer(servers []tomlServer, name string) bool {
	return slices.ContainsFunc(servers, func(s tomlServer) bool { return s.name == name })
}

func withoutTables(text string, servers []tomlServer) ([]byte, error) {
	for _, server := range servers {
		text = withoutTable(text, server.table())
	}
	left, err := tomlServers(text)
	for _, server := range append(left[gitCtx], left[contexo]...) {
		if hasServer(servers, server.name) {
			return nil, fmt.Errorf("the server %q is not written as a [table], so it must be removed by hand", server.name)
		}
	}
	return []byte(text), err
}

// tableOf gives the name in a line that opens a table.
func tableOf(line string) (name string, opens bool) {
	header, opens := strings.CutPrefix(strings.TrimLeft(line, "\uFEFF \t"), "[")
	header, _, _ = strings.Cut(header, "]")
	return strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(header), opens
}

func withLineEndsOf(text, lines string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return lines
}

// withoutTable drops a table, its sub-tables and the blank line before each.
// Comments stay: they may be about what follows.
func withoutTable(text, table string) string {
	var kept []string
	inside := false
	for line := range strings.Lines(text) {
		trimmed := strings.Trim(line, "\uFEFF \t\r\n")
		if header, opens := tableOf(line); opens {
			inside = header == table || strings.HasPrefix(header, table+".")
			if last := len(kept) - 1; inside && last >= 0 && strings.TrimSpace(kept[last]) == "" {
				kept = kept[:last]
			}
		}
		if !inside || trimmed == "" || trimmed[0] == '#' {
			kept = append(kept, line)
		}
	}
	rest := strings.Join(kept, "")
	if inside && !strings.HasSuffix(text, "\n") {
		rest = strings.TrimSuffix(strings.TrimSuffix(rest, "\n"), "\r")
	}
	return rest
}
