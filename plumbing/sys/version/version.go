// Package version names the release that both binaries belong to.
package version

import "runtime/debug"

// release is set by the linker: -X gitctx/plumbing/sys/version.release=v1.2.3.
var release string

// Name is the release, else the module version that go recorded, else "dev".
func Name() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
