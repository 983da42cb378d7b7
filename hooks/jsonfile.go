package hooks

import (
	"fmt"
	"strings"

	"gitctx/hooks/jsonedit"
)

// jsonFile is what the JSON files of all hosts have in common.
type jsonFile struct {
	file      string
	strict    bool // the host takes no comments
	versioned bool // the host wants "version": 1 at the top
}

const versionPointer = "/version"

func (f jsonFile) path() string { return f.file }

func (f jsonFile) parse(content []byte) (*jsonedit.Document, error) {
	if content == nil {
		content = []byte("{}\n")
	}
	return jsonedit.Parse(content)
}

func (f jsonFile) whyIgnored(doc *jsonedit.Document) string {
	if f.strict && !doc.Standard() {
		return "has comments or trailing commas, so the agent ignores it"
	}
	return ""
}

// edit runs change on the parsed content. The result is nil when nothing is left of the file.
func (f jsonFile) edit(content []byte, found blanks, change func(*jsonEdit) error) ([]byte, error) {
	doc, err := f.parse(content)
	if err != nil {
		return nil, err
	}
	e := &jsonEdit{Document: doc, jsonFile: f, found: found, existed: content != nil}
	if err := change(e); err != nil || e.emptied {
		return nil, err
	}
	return doc.Bytes(), nil
}

// jsonEdit adds and removes entries along with the containers that they need.
type jsonEdit struct {
	*jsonedit.Document
	jsonFile
	found   blanks
	existed bool
	emptied bool
}

// add appends value to the container at pointer: an object when it has a name, else a list.
func (e *jsonEdit) add(pointer, name, value string) error {
	empty, kind := "{}", "an object"
	if name == "" {
		empty, kind = "[]", "a list"
	}
	if e.Kind(pointer) == 0 {
		parent, member := jsonedit.Split(pointer)
		delete(e.found, pointer)
		if err := e.add(parent, member, empty); err != nil {
			return err
		}
		return e.Append(pointer, name, value)
	}
	if e.existed && e.unused(pointer) {
		e.found[pointer] = e.Text(pointer)
	}
	if e.Kind(pointer) == 'n' {
		if err := e.Replace(pointer, empty); err != nil {
			return err
		}
	}
	if e.Kind(pointer) != empty[0] {
		return fmt.Errorf("%q is not %s", pointer[1:], kind)
	}
	return e.Append(pointer, name, value)
}

// addVersion gives a versioned file its version.
func (e *jsonEdit) addVersion() error {
	if !e.versioned || e.Kind(versionPointer) != 0 {
		return nil
	}
	if e.existed {
		e.found[versionPointer] = ""
	}
	err := e.add("", "version", "1")
	e.existed = e.existed && !e.unused("") // what holds only our version is not the user's
	return err
}

// removeVersion undoes addVersion in a file that holds more than our wiring.
func (e *jsonEdit) removeVersion() error {
	_, added := e.found[versionPointer]
	delete(e.found, versionPointer)
	if !added || e.Kind(versionPointer) == 0 {
		return nil
	}
	return e.Remove(versionPointer)
}

// unused is true for a container that says nothing.
func (e *jsonEdit) unused(pointer string) bool {
	return e.Vacant(pointer) || pointer == "" && e.versioned && strings.Join(strings.Fields(e.Text("")), "") == `{"version":1}`
}

// remove deletes an entry, and then the containers that this empties, up to
// the first that an install found empty.
func (e *jsonEdit) remove(pointer string) error {
	if err := e.Remove(pointer); err != nil {
		return err
	}
	parent, _ := jsonedit.Split(pointer)
	if !e.unused(parent) {
		return nil
	}
	if original, ok := e.found[parent]; ok {
		delete(e.found, parent)
		return e.Replace(parent, original)
	}
	if parent != "" {
		return e.remove(parent)
	}
	e.emptied = e.Standard() // comments around the object keep the file
	return nil
}

// programName is the file name that a command line's first word runs.
func programName(word string) string {
	word = strings.Trim(word, `"'`)
	return strings.TrimSuffix(word[strings.LastIndexAny(word, `/\`)+1:], ".exe")
}
