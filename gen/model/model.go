// Package model holds what the compiler knows about tools, and defines its words.
// Package resolve builds a [Program], and package emit prints it.
//
//   - A tool is an entry of tools.yaml, and a view one thing that it can do.
//   - A call is a named request that hooks may make, and a group several of them.
//   - A request is an operation of the spec, bound to an input and a shape.
//   - An input is a struct of arguments, whose fields are params.
//   - A shape is a struct in a result or a reply, whose fields are members.
package model

import (
	"cmp"
	"regexp"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/internal/tool"
)

// A Program is everything that is generated.
type Program struct {
	API *api.API
	// Scopes are those that a tool may declare.
	Scopes   []string
	Toolsets []Toolset
	Tools    []*Tool
	Calls    []*Request
	Groups   []*Group
	// Operations are those that a tool or a call uses, in order of first use.
	Operations []*Operation
	// Shapes and Inputs are the types that belong to no one tool or call.
	Shapes   []*Shape
	Inputs   []*Input
	Tables   []*Table
	Patterns []*Pattern
	// Safe holds the operations that only read, and Barred the reason for each that
	// no tool may reach.
	Safe   map[*api.Operation]bool
	Barred map[*api.Operation]string
}

// A Toolset is a group of tools that is turned on together.
type Toolset struct {
	Name, Description string
}

// A Tool is one entry of the tools list.
type Tool struct {
	Name, GoName string
	Description  string
	Toolsets     []string

	ReadOnly, Destructive, Confirm, Idempotent, OpenWorld, Image bool

	Args *Input
	// Views has one entry, without a name, if the tool has no views.
	Views []*View
	// View is the parameter that chooses among several.
	View *Param
}

// Hooked reports whether the tool needs Go code.
func (t *Tool) Hooked() bool {
	return slices.ContainsFunc(t.Views, func(v *View) bool { return v.Hook })
}

// Reaches reports whether any call of the tool can send the operation.
func (t *Tool) Reaches(o *api.Operation) bool {
	return slices.ContainsFunc(t.Views, func(v *View) bool {
		return slices.ContainsFunc(v.Requests(), func(r *Request) bool { return r.Operation.Operation == o })
	})
}

// Paged reports whether the tool has a pageToken of its own.
func (t *Tool) Paged() bool {
	return slices.ContainsFunc(t.Args.Offered(), func(p *Param) bool { return p.Name == PageToken })
}

// A Group is calls that are declared together.
type Group struct {
	Name, GoName string
	Calls        []*Request
}

// A View is one thing that a tool can do.
type View struct {
	*Request
	Hook bool
	Uses []Use
	// TokenKinds is nil if the spec does not say.
	TokenKinds []string
	Scopes     []string
	// Example is nil if the entry gives none.
	Example *Example
}

// NeedsGit reports whether every call of the view runs the git program.
func (v *View) NeedsGit() bool {
	return slices.ContainsFunc(v.Uses, func(u Use) bool { return u.Git != "" && !u.Optional })
}

// Requests lists the view's own request, if it sends one, and then its calls.
func (v *View) Requests() (requests []*Request) {
	if v.Sends() {
		requests = append(requests, v.Request)
	}
	for _, use := range v.Uses {
		requests = append(requests, use.Request)
	}
	return requests
}

// A Use is a call that a hook may make.
type Use struct {
	*Request
	Optional bool
}

// A Request is an operation, bound to arguments and a result.
type Request struct {
	// Name is a call's or a view's, and empty for a tool without views.
	Name, GoName string
	Operation    *Operation
	Args         *Input
	Path, Query  []Binding
	// Body is nil if the operation takes none.
	Body *Node
	// Owner and Repository are the parameters that name the repository, if any.
	Owner, Repository *Param
	Unscoped          bool
	// PageToken and PageSize are set if the request is for one page of a list.
	PageToken, PageSize *Param
	// Revision is the parameter that fixes the reply if it is a full SHA, if any.
	Revision *Param
	// Git is set for a call that is not REST: Source to fetch, Destination to push.
	Git    string
	Result *Shape
	// Shapes are the types that were written inside this request's result.
	Shapes []*Shape
}

// Sends is false for a hook without an operation, which has only arguments and a result.
func (r *Request) Sends() bool { return r.Operation.Name != "" }

// Items returns the list that a pager gathers, or nil if there can be no pager.
func (r *Request) Items() *Member {
	settable := func(p *Param) bool { return p != nil && p.Constant == nil && !p.Pointer }
	i := slices.IndexFunc(r.Result.Members, func(m *Member) bool { return m.Type.Kind == api.List && m.Sources != nil })
	if i < 0 || !settable(r.PageToken) || !settable(r.PageSize) {
		return nil
	}
	return r.Result.Members[i]
}

// An Operation is one of the spec's that is in use.
type Operation struct {
	*api.Operation
	GoName string
	// Safe marks one that only reads.
	Safe bool
	// PathFields and QueryFields give the Go names of the parameters.
	PathFields  []string
	QueryFields map[string]string
}

// Cost returns what a request costs of the rate limit.
func (o *Operation) Cost() int {
	const read, write = 1, 5
	if o.Safe {
		return cmp.Or(o.Points, read)
	}
	return cmp.Or(o.Points, write)
}

// A Binding fills one of an operation's parameters.
type Binding struct {
	Field *api.Field
	Param *Param
}

// A Node is a value in a request's body: a parameter, or an object of Nodes.
type Node struct {
	Key      string
	Param    *Param
	Children []*Node
	// Required says that the object around the node must have it.
	Required bool
}

// A Type is the type of a parameter or a member.
type Type struct {
	Kind api.Kind
	// Quoted marks an integer that Origin takes as a string.
	Quoted bool
	// Items is set for a list.
	Items *Type
	// An object has an Input in arguments, and a Shape in results.
	Input *Input
	Shape *Shape
	// Schema is what the spec says of a free-form object, if anything.
	Schema *api.Schema
}

// Innermost returns the type inside any number of lists.
func (t *Type) Innermost() *Type {
	for t.Kind == api.List {
		t = t.Items
	}
	return t
}

func (t *Type) String() string {
	if t.Kind == api.List {
		return t.Items.String() + "[]"
	}
	return string(t.Kind)
}

// Same reports whether the two are one Go type.
func (t *Type) Same(other *Type) bool {
	if t.Kind == api.List && other.Kind == api.List {
		return t.Items.Same(other.Items)
	}
	return t.Kind == other.Kind && t.Quoted == other.Quoted && t.Input == other.Input && t.Shape == other.Shape
}

// An Input is a struct of arguments.
type Input struct {
	GoName string
	// Params leaves out constants.
	Params []*Param
	// Body is set for an object that is sent as part of a body.
	Body *Node

	// The rest is only for a tool's own arguments.
	Aliases                []Alias
	Owner, Repository      *Param
	ExactlyOne, AtLeastOne []string
}

// Offered lists the parameters that a caller can give.
func (in *Input) Offered() (params []*Param) {
	for _, p := range in.Params {
		if !p.Hidden {
			params = append(params, p)
		}
	}
	return params
}

// An Alias is a parameter's unlisted name.
type Alias struct {
	Name  string
	Param *Param
}

// A Param is one argument.
type Param struct {
	Name, Field, Description string
	Type                     *Type
	Required, Hidden         bool
	// Pointer marks a field whose zero value does not mean absent.
	Pointer           bool
	Default, Constant *manifest.Scalar

	// Limits on items apply to the outermost list; the others, and the rules
	// below, to the innermost values.
	api.Limits
	Format      string
	Clamp, Trim bool
	MaxBytes    int64
	TrimPrefix  string
	Regexp      *Pattern

	// Prepend and Table change text as it is sent.
	Prepend string
	Table   *Table

	Implies []Implication
	// OnlyIn and RequiredIn name views, if the parameter is not alike in all.
	OnlyIn, RequiredIn []string
}

// An Implication is the value that one parameter takes when another is given.
type Implication struct {
	Param *Param
	Value string
}

// A Table replaces one text by another.
type Table struct {
	GoName  string
	Entries manifest.Map[manifest.Text]
	// Otherwise replaces any other text; if empty, other text stays.
	Otherwise string
}

// A Pattern is a regular expression.
type Pattern struct {
	GoName string
	*regexp.Regexp
}

// Names that the API and the results use by convention.
const (
	PageSize      = "pageSize"
	PageToken     = "pageToken"
	NextPageToken = "nextPageToken"
	Truncated     = "truncated"
	Note          = "note"
	// Warning is added to results by the server.
	Warning = "warning"
)

// AddScopes adds to held those of more that it does not cover.
func AddScopes(held, more []string) []string {
	for _, scope := range more {
		if !tool.Covers(held, scope) {
			held = append(held, scope)
		}
	}
	return held
}

// TypeNames lists the values of the key type.
var TypeNames = []string{"string", "integer", "number", "boolean", "object", "string[]", "integer[]", "number[]", "boolean[]", "object[]"}
