package anchor

import (
	"path"

	"gitctx/plumbing/page"
)

// Edited is a set of files that changed, with the folders above them.
type Edited map[string]bool

// EditedFiles takes paths from the top of the repository.
func EditedFiles(names []string) Edited {
	edited := Edited{}
	for _, name := range names {
		for ; !edited[name]; name = path.Dir(name) {
			edited[name] = true
		}
	}
	return edited
}

// Touches reports whether an anchor names one of the files or folders.
func (e Edited) Touches(a page.Anchor) bool {
	target, err := ParseTarget(a.Ref)
	return err == nil && e[target.Path]
}
