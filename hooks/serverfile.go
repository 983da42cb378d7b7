package hooks

import (
	"cmp"
	"errors"

	"gitctx/hooks/jsonedit"
)

const serverName = "ctx"

var errNameTaken = errors.New(`another MCP server is already named "` + serverName + `"`)

// serverOwner knows our server by its program, under any name.
func serverOwner(name, program string) owner {
	switch {
	case programName(program) == "mcp-ctx":
		return gitCtx
	case name == "contexo":
		return contexo
	}
	return stranger
}

// serverFile wires the MCP server into a JSON file of the form {KEY: {NAME: {...}}}.
type serverFile struct {
	jsonFile
	key    string
	server string // JSON
}

func (f serverFile) pointer() string { return jsonedit.Child("", f.key) }

func (f serverFile) servers(doc *jsonedit.Document, who owner) []string {
	var found []string
	for _, server := range doc.Children(f.pointer()) {
		_, name := jsonedit.Split(server)
		if serverOwner(name, cmp.Or(doc.String(server+"/command"), doc.String(server+"/command/0"))) == who {
			found = append(found, server)
		}
	}
	return found
}

func (f serverFile) inspect(content []byte) (State, string, error) {
	doc, err := f.parse(content)
	if err != nil {
		return "", "", err
	}
	ours := f.servers(doc, gitCtx)
	complete := len(ours)
	if complete > 0 && missingEnv(doc, ours[0], f.server) != nil {
		complete = 0
	}
	return stateOf(complete, len(ours), len(f.servers(doc, contexo))), f.whyIgnored(doc), nil
}

func (f serverFile) install(content []byte, found blanks) ([]byte, error) {
	return f.edit(content, found, func(e *jsonEdit) error {
		surplus := f.servers(e.Document, contexo)
		switch ours := f.servers(e.Document, gitCtx); {
		case len(ours) > 0:
			surplus = append(surplus, ours[1:]...)
			if err := e.completeEnv(ours[0], f.server); err != nil {
				return err
			}
		case e.Kind(jsonedit.Child(f.pointer(), serverName)) != 0:
			return errNameTaken
		default:
			if err := e.add(f.pointer(), serverName, f.server); err != nil {
				return err
			}
		}
		return removeServers(e, surplus)
	})
}

func (f serverFile) uninstall(content []byte, found blanks) ([]byte, error) {
	return f.edit(content, found, func(e *jsonEdit) error { return removeServers(e, f.servers(e.Document, gitCtx)) })
}

func removeServers(e *jsonEdit, pointers []string) error {
	for _, pointer := range pointers {
		if err := e.remove(pointer); err != nil {
			return err
		}
	}
	return nil
}
