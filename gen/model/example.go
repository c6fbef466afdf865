package model

import "origin-mcp/gen/manifest"

// An Example is a call of a view that succeeds on the sandbox's demo data.
type Example struct {
	// Arguments is complete. Returns is part of the result, and may be empty.
	Arguments, Returns manifest.Value
}
