package hooks

import (
	"strings"

	"gitctx/hooks/jsonedit"
)

const envPointer = "/env"

// passedOn is an "env" object in which each variable has the host's own value.
func passedOn(names []string) string {
	members := make([]string, len(names))
	for i, name := range names {
		members[i] = `"` + name + `":"$` + name + `"`
	}
	return "{" + strings.Join(members, ",") + "}"
}

// variable is a member of an "env" object. Its value is JSON.
type variable struct{ name, value string }

// missingEnv lists the variables that model, a server or a hook as we write it,
// sets and the one at entry does not. Any value will do, so the user's own stays.
func missingEnv(doc *jsonedit.Document, entry, model string) []variable {
	ours, err := jsonedit.Parse([]byte(model))
	if err != nil {
		panic(err)
	}
	var missing []variable
	for _, pointer := range ours.Children(envPointer) {
		if _, name := jsonedit.Split(pointer); doc.Kind(entry+pointer) == 0 {
			missing = append(missing, variable{name, ours.Text(pointer)})
		}
	}
	return missing
}

// completeEnv adds what [missingEnv] finds.
func (e *jsonEdit) completeEnv(entry, model string) error {
	for _, v := range missingEnv(e.Document, entry, model) {
		if err := e.add(entry+envPointer, v.name, v.value); err != nil {
			return err
		}
	}
	delete(e.found, entry+envPointer) // it goes with the entry
	return nil
}
