//go:build docs

package tests

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"gitctx/tests/generated"
	"gitctx/tests/testkit"
)

func TestReference(t *testing.T) {
	agent := testkit.NewTeam(t).Join("dev").Agent()
	var page strings.Builder
	fmt.Fprintf(&page, "# MCP tools\n\n%s\n\nWhat `mcp-ctx` tells an agent's host, word for word.\n\n## Instructions\n\n%s\n",
		generated.Notice, generated.Prose(strings.TrimSpace(agent.Instructions)))
	for _, tool := range agent.Tools() {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\nHints: %s.\n%s", tool.Name, generated.Prose(tool.Description), toolHints(tool), toolArguments(t, tool))
	}

	resources, err := agent.ListResources(t.Context(), mcp.ListResourcesRequest{})
	if err != nil {
		t.Fatal(err)
	}
	templates, err := agent.ListResourceTemplates(t.Context(), mcp.ListResourceTemplatesRequest{})
	if err != nil {
		t.Fatal(err)
	}
	page.WriteString("\n## Resources\n\n| URI | Holds |\n|---|---|\n")
	for _, r := range resources.Resources {
		page.WriteString(generated.Row("`"+r.URI+"`", generated.Prose(r.Description)))
	}
	for _, r := range templates.ResourceTemplates {
		page.WriteString(generated.Row("`"+r.URITemplate.Raw()+"`", generated.Prose(r.Description)))
	}
	generated.Check(t, "../docs/reference/tools.md", page.String())
}

func toolHints(tool mcp.Tool) string {
	on := func(hint *bool) bool { return hint != nil && *hint }
	hints := []string{"writes"}
	if on(tool.Annotations.ReadOnlyHint) {
		hints = []string{"read-only"}
	}
	if on(tool.Annotations.DestructiveHint) {
		hints = append(hints, "destructive")
	}
	if on(tool.Annotations.IdempotentHint) {
		hints = append(hints, "idempotent")
	}
	if on(tool.Annotations.OpenWorldHint) {
		hints = append(hints, "reaches the remote")
	}
	return strings.Join(hints, ", ")
}

func toolArguments(t *testing.T, tool mcp.Tool) string {
	var arguments map[string]struct {
		Type, Description string
		Enum              []string
	}
	data, err := json.Marshal(tool.InputSchema.Properties)
	if err == nil {
		err = json.Unmarshal(data, &arguments)
	}
	if err != nil {
		t.Fatal(err)
	}
	if len(arguments) == 0 {
		return ""
	}
	table := "\n| Argument | Type | Meaning |\n|---|---|---|\n"
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		argument := arguments[name]
		if len(argument.Enum) > 0 {
			argument.Type = "`" + strings.Join(argument.Enum, "`, `") + "`"
		}
		if slices.Contains(tool.InputSchema.Required, name) {
			argument.Type += "; required"
		}
		table += generated.Row("`"+name+"`", argument.Type, generated.Prose(argument.Description))
	}
	return table
}
