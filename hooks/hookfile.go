package hooks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gitctx/hooks/jsonedit"
)

// hookFile wires hooks into a JSON file of the form {"hooks": {EVENT: [...]}}.
type hookFile struct {
	jsonFile
	handler string // JSON
	flat    bool   // handlers stand in the event's list, not in groups
	events  []hookEvent
}

type hookEvent struct {
	name, matcher string
	handler       string // in place of the file's
}

const hooksPointer = "/hooks"

type owner int

const (
	stranger owner = iota
	gitCtx
	contexo
)

// hookOwner knows a hook by its command alone: hosts drop marker keys.
func hookOwner(command string) owner {
	before, _, found := strings.Cut(command, " capture turn")
	words := strings.Fields(before)
	if !found || len(words) == 0 {
		return stranger
	}
	switch program := programName(words[len(words)-1]); {
	case program == "git-ctx", program == "ctx" && len(words) > 1 && programName(words[len(words)-2]) == "git":
		return gitCtx
	case program == "ctx":
		return contexo
	}
	return stranger
}

// handlers points to the handlers of who in the lists of the given events.
func handlers(doc *jsonedit.Document, who owner, events ...string) []string {
	var found []string
	for _, event := range events {
		for _, item := range doc.Children(event) {
			for _, handler := range append(doc.Children(item+"/hooks"), item) {
				if hookOwner(doc.String(handler+"/command")) == who {
					found = append(found, handler)
				}
			}
		}
	}
	return found
}

func (e hookEvent) pointer() string { return jsonedit.Child(hooksPointer, e.name) }

// present points to our handlers that run for every tool that the event is wanted for.
func (e hookEvent) present(doc *jsonedit.Document) []string {
	return slices.DeleteFunc(handlers(doc, gitCtx, e.pointer()), func(handler string) bool {
		item, _, _ := strings.Cut(strings.TrimPrefix(handler, e.pointer()), "/hooks/")
		matcher := doc.String(e.pointer() + item + "/matcher")
		if e.matcher == "" || slices.Contains([]string{"", "*", ".*"}, matcher) || doesMore(doc.String(handler+"/command")) {
			return false
		}
		return slices.ContainsFunc(strings.Split(e.matcher, "|"), func(tool string) bool { return !slices.Contains(strings.Split(matcher, "|"), tool) })
	})
}

// doesMore is true of a command that the user has made do more than run us.
func doesMore(command string) bool {
	return strings.Contains(command, "&&") || strings.Contains(command, ";")
}

func (f *hookFile) inspect(content []byte) (State, string, error) {
	doc, err := f.parse(content)
	if err != nil {
		return "", "", err
	}
	var counts []int
	for _, event := range f.events {
		present := event.present(doc)
		counts = append(counts, len(present))
		if len(present) > 0 && missingEnv(doc, present[0], f.handler) != nil {
			counts = append(counts, 0)
		}
	}
	legacy := len(handlers(doc, contexo, doc.Children(hooksPointer)...))
	return stateOf(slices.Min(counts), slices.Max(counts), legacy), f.whyIgnored(doc), nil
}

// stateOf judges entries that should each be there once.
func stateOf(fewest, most, legacy int) State {
	switch {
	case legacy > 0:
		return Contexo
	case most == 0:
		return NotInstalled
	case most > 1:
		return Doubled
	case fewest == 0:
		return Incomplete
	}
	return Installed
}

func (f *hookFile) install(content []byte, found blanks) ([]byte, error) {
	return f.edit(content, found, func(e *jsonEdit) error {
		if err := e.addVersion(); err != nil {
			return err
		}
		for _, event := range f.events {
			present := event.present(e.Document)
			spare := slices.DeleteFunc(handlers(e.Document, gitCtx, event.pointer()), func(h string) bool { return len(present) > 0 && h == present[0] })
			var err error
			if len(present) == 0 {
				err = e.add(event.pointer(), "", f.item(event))
			} else {
				err = e.completeEnv(present[0], f.handler)
			}
			if err = cmp.Or(err, removeHandlers(e, spare)); err != nil {
				return err
			}
		}
		return removeHandlers(e, handlers(e.Document, contexo, e.Children(hooksPointer)...))
	})
}

func (f *hookFile) item(event hookEvent) string {
	matcher, handler := "", cmp.Or(event.handler, f.handler)
	if event.matcher != "" {
		matcher = `"matcher":` + strconv.Quote(event.matcher) + ","
	}
	if f.flat {
		return "{" + matcher + handler[1:]
	}
	return "{" + matcher + `"hooks":[` + handler + "]}"
}

func (f *hookFile) uninstall(content []byte, found blanks) ([]byte, error) {
	return f.edit(content, found, func(e *jsonEdit) error {
		if err := removeHandlers(e, handlers(e.Document, gitCtx, e.Children(hooksPointer)...)); err != nil {
			return err
		}
		return e.removeVersion()
	})
}

// removeHandlers takes a group out with its last handler. It works backwards,
// so that the pointers still to come stay valid.
func removeHandlers(e *jsonEdit, pointers []string) error {
	for _, pointer := range slices.Backward(pointers) {
		if doesMore(e.String(pointer + "/command")) {
			continue
		}
		list, _ := jsonedit.Split(pointer)
		if group, name := jsonedit.Split(list); name == "hooks" && len(e.Children(list)) == 1 {
			pointer = group
		}
		if err := e.remove(pointer); err != nil {
			return err
		}
	}
	return nil
}
