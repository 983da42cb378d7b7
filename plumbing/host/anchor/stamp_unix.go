//go:build unix

package anchor

import (
	"fmt"
	"time"

	"golang.org/x/sys/unix"

	"gitctx/plumbing/sys/files"
)

// stampFile goes by the inode's change time, which unlike the modification time cannot be set back.
func stampFile(path string, now time.Time) string {
	var s unix.Stat_t
	switch {
	case unix.Stat(path, &s) != nil:
		return absent
	case !files.Settled(s.Ctim.Nano(), now):
		return unsettled
	}
	return fmt.Sprintf("%x.%x.%x ", s.Ctim.Nano(), s.Ino, s.Size)
}
