// Package repo is a repository as tools need it: its refs resolved, its files
// read, its changes listed. Each function takes the group of calls that it makes,
// so a hook can use it only if its entry declares them.
package repo

import "origin-mcp/internal/tool"

// A Repo names a repository.
type Repo struct {
	Owner, Name string
}

// Of returns the repository that a tool's arguments name.
func Of(args tool.Arguments) Repo {
	owner, name := args.NamedRepository()
	return Repo{owner, name}
}

// FullName returns owner/name.
func (r Repo) FullName() string { return r.Owner + "/" + r.Name }
