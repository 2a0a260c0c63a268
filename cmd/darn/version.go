package main

import "runtime/debug"

// release is set by GoReleaser.
var release string

// version is the release, or else what Go knows of the module or the commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
