package fault

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"
)

func TestKindAndFixSurviveWrapping(t *testing.T) {
	full := &fs.PathError{Op: "write", Path: "plan.md", Err: syscall.ENOSPC}
	for _, c := range []struct {
		err  error
		kind Kind
		fix  string
	}{
		{errors.New("plain"), Failed, ""},
		{New(Conflict, "resolve it", "in conflict"), Conflict, "resolve it"},
		{full, Failed, "free some disk space"},
		{New(Usage, "", "save: %w", fs.ErrPermission), Usage, "give yourself access"},
		{New(Usage, "write less", "save: %w", full), Usage, "write less"},
	} {
		wrapped := fmt.Errorf("push: %w", c.err)
		if fix := FixOf(wrapped); KindOf(wrapped) != c.kind || !strings.HasPrefix(fix, c.fix) || (fix == "") != (c.fix == "") {
			t.Errorf("%v has the kind %d and the fix %q", wrapped, KindOf(wrapped), fix)
		}
	}
}
