package anchor

import (
	"fmt"
	"os"
	"time"

	"gitctx/plumbing/sys/files"
)

// stampFile goes by content, as every time that Windows reports can be set back.
func stampFile(path string, now time.Time) string {
	info, err := os.Stat(path)
	var data []byte
	switch {
	case err != nil:
		return absent
	case !files.Settled(info.ModTime().UnixNano(), now):
		return unsettled
	case info.Mode().IsRegular() && info.Size() <= maxFileSize:
		data, _ = os.ReadFile(path)
	}
	return fmt.Sprintf("%x.%x ", info.ModTime().UnixNano(), digestOf(data))
}
