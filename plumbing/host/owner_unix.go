//go:build unix

package host

import (
	"os"

	"golang.org/x/sys/unix"
)

// ownedByUser is false for another user's repository, which is left to git's
// safe.directory rule.
func ownedByUser(dir string) bool {
	var stat unix.Stat_t
	return unix.Stat(dir+"/.git", &stat) == nil && int(stat.Uid) == os.Geteuid()
}
