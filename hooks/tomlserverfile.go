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
	file   string
	server string // the table's lines
}

func (f tomlServerFile) path() string { return f.file }

// tomlServers gives the names of the file's servers, by owner.
func tomlServers(text string) (map[owner][]string, error) {
	var config struct {
		Servers map[string]struct{ Command string } `toml:"mcp_servers"`
	}
	_, err := toml.Decode(text, &config)
	names := map[owner][]string{}
	for _, name := range slices.Sorted(maps.Keys(config.Servers)) {
		who := serverOwner(name, config.Servers[name].Command)
		names[who] = append(names[who], name)
	}
	return names, err
}

func (f tomlServerFile) inspect(content []byte) (State, string, error) {
	names, err := tomlServers(string(content))
	return stateOf(len(names[gitCtx]), len(names[gitCtx]), len(names[contexo])), "", err
}

func (f tomlServerFile) install(content []byte, _ blanks) ([]byte, error) {
	text := string(content)
	names, err := tomlServers(text)
	switch {
	case err != nil:
		return nil, err
	case len(names[gitCtx]) > 0:
		return withoutTables(text, append(names[contexo], names[gitCtx][1:]...))
	case slices.Contains(names[stranger], serverName):
		return nil, errNameTaken
	}
	for line := range strings.Lines(text) {
		if key, _, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "mcp_servers" {
			return nil, errors.New("mcp_servers is an inline table, which cannot be added to")
		}
	}
	// The file ends as it did, with a line end or without, so that removal restores it.
	table := "[mcp_servers." + serverName + "]\n" + f.server
	switch {
	case text == "":
		table += "\n"
	case strings.HasSuffix(text, "\n"):
		table = "\n" + table + "\n"
	default:
		table = "\n\n" + table
	}
	if strings.Contains(text, "\r\n") {
		table = strings.ReplaceAll(table, "\n", "\r\n")
	}
	return withoutTables(text+table, names[contexo])
}

func (f tomlServerFile) uninstall(content []byte, _ blanks) ([]byte, error) {
	names, err := tomlServers(string(content))
	if err != nil {
		return nil, err
	}
	rest, err := withoutTables(string(content), names[gitCtx])
	return unlessBlank(rest), err
}

func withoutTables(text string, servers []string) ([]byte, error) {
	for _, server := range servers {
		text = withoutTable(text, "mcp_servers."+server)
	}
	names, err := tomlServers(text)
	for _, server := range append(names[gitCtx], names[contexo]...) {
		if slices.Contains(servers, server) {
			return nil, fmt.Errorf("the server %q is not written as a [table], so it must be removed by hand", server)
		}
	}
	return []byte(text), err
}

// withoutTable drops a table, its sub-tables and the blank line before each.
// Comments stay: they may be about what follows.
func withoutTable(text, table string) string {
	var kept []string
	inside := false
	for line := range strings.Lines(text) {
		trimmed := strings.Trim(line, "\uFEFF \t\r\n")
		if header, ok := strings.CutPrefix(trimmed, "["); ok {
			header, _, _ = strings.Cut(header, "]")
			header = strings.NewReplacer(`"`, "", "'", "", " ", "").Replace(header)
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
