package fault

import (
	"errors"
	"io/fs"
	"syscall"
)

// diskFix covers the failures that any write can meet.
func diskFix(err error) string {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return "free some disk space, then run the command again"
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return "give yourself access to that file or folder, then run the command again"
	}
	return ""
}
