// Package originmcp exists to hold the directive that runs the compiler. The
// programs are in cmd.
package originmcp

//go:generate go run ./gen
