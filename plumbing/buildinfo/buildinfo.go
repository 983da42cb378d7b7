// Package buildinfo names the release that both binaries belong to.
package buildinfo

import "runtime/debug"

// release is set by the linker: -X gitctx/plumbing/buildinfo.release=v1.2.3.
var release string

// Version is the release, else the module version that go recorded, else "dev".
func Version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
