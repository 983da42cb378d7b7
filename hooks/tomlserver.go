package hooks

import (
	"fmt"
	"slices"
	"strings"
)

// tomlServer is one [mcp_servers.NAME] table.
type tomlServer struct {
	name        string
	Command     string
	Variables   []tomlVariable `toml:"env_vars"`
	Env         map[string]string
	AllApproval string `toml:"default_tools_approval_mode"`
	Tools       map[string]struct{}
}

func (s tomlServer) table() string { return "mcp_servers." + s.name }

// tomlVariable is written as its name, or as a table that has one.
type tomlVariable string

func (v *tomlVariable) UnmarshalTOML(value any) error {
	if table, ok := value.(map[string]any); ok {
		value = table["name"]
	}
	*v = tomlVariable(fmt.Sprint(value))
	return nil
}

// missing lists the variables and tools about which a server's table says nothing.
func (f tomlServerFile) missing(s tomlServer) (variables, tools []string) {
	for _, name := range f.variables {
		if _, set := s.Env[name]; !set && !slices.Contains(s.Variables, tomlVariable(name)) {
			variables = append(variables, name)
		}
	}
	for _, name := range f.approved {
		if _, set := s.Tools[name]; !set && s.AllApproval == "" {
			tools = append(tools, name)
		}
	}
	return variables, tools
}

func (f tomlServerFile) isComplete(s tomlServer) bool {
	variables, tools := f.missing(s)
	return variables == nil && tools == nil
}

// complete adds what is missing: variables at the start of their list, and keys after the table's header.
func (f tomlServerFile) complete(text string, s tomlServer) (string, error) {
	if f.isComplete(s) {
		return text, nil
	}
	variables, tools := f.missing(s)
	items, keys := tomlItems(variables), tomlApprovals(tools)
	if s.Variables == nil && variables != nil {
		items, keys = "", "\nenv_vars = ["+items+"\n]"+keys
	}
	lines := slices.Collect(strings.Lines(text))
	inside := false
	for i, line := range lines {
		if table, opens := tableOf(line); opens {
			if inside = table == s.table(); inside {
				header := strings.TrimRight(line, "\r\n")
				lines[i] = header + withLineEndsOf(text, keys) + line[len(header):]
			}
		} else if key, _, _ := strings.Cut(line, "="); inside && items != "" && strings.TrimSpace(key) == "env_vars" {
			lines[i] = strings.Replace(line, "[", "["+withLineEndsOf(text, items+"\n  "), 1)
		}
	}
	text = strings.Join(lines, "")
	if servers, err := tomlServers(text); err != nil || len(servers[gitCtx]) == 0 || !f.isComplete(servers[gitCtx][0]) {
		return "", fmt.Errorf("the server %q lacks settings that `git ctx mcp guide --tool codex` shows, and is written in a way that cannot be added to", s.name)
	}
	return text, nil
}

// tomlItems and tomlApprovals put a line end before each line that they give.
func tomlItems(names []string) string {
	var text strings.Builder
	for line := range slices.Chunk(names, 5) {
		text.WriteString("\n  \"" + strings.Join(line, `", "`) + `",`)
	}
	return text.String()
}

func tomlApprovals(tools []string) string {
	var text strings.Builder
	for _, tool := range tools {
		text.WriteString("\ntools." + tool + `.approval_mode = "approve"`)
	}
	return text.String()
}
