package server

import "runtime/debug"

// version is set for a release: -ldflags "-X origin-mcp/internal/server.version=v1.2.3".
var version string

// Version returns the release's version, or else what the go command recorded.
func Version() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
