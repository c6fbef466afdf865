package model

import (
	"slices"

	"origin-mcp/gen/diag"
)

// A Shape is a struct in a result.
type Shape struct {
	GoName  string
	Members []*Member
	// Decoded marks a shape that is read from Origin's replies.
	Decoded bool
}

// Member returns the named member, or nil.
func (s *Shape) Member(name string) *Member {
	for _, m := range s.Members {
		if m.Name == name {
			return m
		}
	}
	return nil
}

// A Member is one field of a shape.
type Member struct {
	Name, Field string
	Type        *Type
	Write       Write
	Pointer     bool
	// Constant is the text of a member that is the same every time.
	Constant string

	// Sources is empty if a hook fills the member.
	Sources []Source
	Mode    Mode
	// Enum marks text that the spec gives a list of values, so that it can be unset.
	Enum bool
	// TrimPrefix, Table and Equals change text as it is read, in that order.
	TrimPrefix string
	Table      *Table
	Equals     string

	// Limit is the most items kept, and Rest the note after a cut.
	Limit int64
	Rest  string
	// Sticky marks the flag that a cut sets, which Origin's own must not clear.
	Sticky bool
	// OnlyAllowed is the member of each item that names its repository.
	OnlyAllowed *Member

	// Pos is unset for a member that the manifest does not list.
	Pos diag.Pos
}

// A Source is a path into a reply.
type Source struct {
	Steps []Step
	// Label is the member's value if this source is present, in mode Which.
	Label string
}

// ThroughList reports whether the path goes on into a list's items.
func (s Source) ThroughList() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Each })
}

// A Step goes to an object's member.
type Step struct {
	Key string
	// Each marks a list that the path goes on into, item by item.
	Each bool
}

// A Mode is what a member takes from its source.
type Mode uint8

// The modes.
const (
	Value Mode = iota
	Which
	Present
	Count
)

// Write says when a member appears in a result.
type Write string

// The values of the key write.
const (
	Always   Write = "always"
	NonEmpty Write = "nonEmpty"
	AsSent   Write = "asSent"
	Never    Write = "never"
)

// Writes lists the values of the key write.
var Writes = []string{string(Always), string(NonEmpty), string(AsSent), string(Never)}

// CopiesOnePath is false for a member that has alternative paths, or that only
// tells something about a value, such as its length.
func (m *Member) CopiesOnePath() bool { return m.Mode == Value && len(m.Sources) <= 1 }
