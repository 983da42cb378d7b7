package main

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"
)

// effect says what a tool may do. Hosts decide from it whether to ask the user.
type effect uint8

const readOnly effect = 0

const (
	writes     effect = 1 << iota // changes files or the server
	destroys                      // and can replace or remove what is there
	idempotent                    // and doing it twice is doing it once
	networked                     // talks to the team's server
)

type tool struct {
	definition mcp.Tool
	run        func(context.Context, *workplace, mcp.CallToolRequest) (string, error)
}

// newTool defines a tool from its argument struct; see [parameter]. The text
// that run returns, and any error, reach the model through [connection.serve].
func newTool[A any](name string, does effect, description string, run func(context.Context, *workplace, A) (string, error)) tool {
	params := parametersOf[A]()
	inputSchema, _ := json.Marshal(params.schema())
	definition := mcp.NewToolWithRawSchema(name, description, inputSchema)
	definition.Annotations = does.annotations()
	return tool{definition, func(ctx context.Context, s *workplace, request mcp.CallToolRequest) (string, error) {
		var sent map[string]json.RawMessage
		if err := request.BindArguments(&sent); err != nil {
			return "", fmt.Errorf("%s: the arguments must be an object", name)
		}
		if err := checkSizes(name, sent); err != nil {
			return "", err
		}
		args, err := decode[A](name, params, sent)
		if err != nil {
			return "", err
		}
		return run(ctx, s, args)
	}}
}

// alwaysLoaded spares the model a step in Claude Code, which otherwise shows
// only a tool's name until the model asks for the rest.
func (t tool) alwaysLoaded() tool {
	t.definition.Meta = &mcp.Meta{AdditionalFields: map[string]any{"anthropic/alwaysLoad": true}}
	return t
}

// annotations leaves out the hints that the protocol gives no meaning for a read-only tool.
func (e effect) annotations() mcp.ToolAnnotation {
	changes := e&(writes|destroys) != 0
	hints := mcp.ToolAnnotation{ReadOnlyHint: new(!changes), OpenWorldHint: new(e&networked != 0)}
	if changes {
		hints.DestructiveHint = new(e&destroys != 0)
	}
	if e&idempotent != 0 {
		hints.IdempotentHint = new(true)
	}
	return hints
}
