package model

import (
	"net/http"
	"regexp"
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
)

// DefaultToolset holds the tools that name no other.
const DefaultToolset = "default"

type resolver struct {
	*Program
	manifest *manifest.Manifest
	problems *diag.List

	// globals holds the generated package's names, and builders the client's.
	globals, builders scope
	operations        map[*api.Operation]*Operation
	safe              map[*api.Operation]bool
	barred            map[*api.Operation]string
	calls             map[string]*Request
	toolNames         map[string]diag.Pos

	declared     map[string]manifest.Members
	shapes       map[string]*shapeEntry
	nestedNames  map[nestedKey]string
	wholeShapes  map[*api.Schema]*Shape
	wholeInputs  map[*api.Schema]*Input
	pickedInputs map[pickedKey]*Input
	completed    map[*Input]bool
	patterns     map[string]*Pattern
	tables       map[diag.Pos]*Table
}

// Resolve builds the program. It is fit to emit only if no problem was added.
func Resolve(m *manifest.Manifest, spec *api.API, problems *diag.List) *Program {
	r := &resolver{
		Program:      &Program{API: spec},
		manifest:     m,
		problems:     problems,
		globals:      scope{"All": true, "Hooks": true, "Send": true, "Repos": true},
		builders:     scope{},
		operations:   map[*api.Operation]*Operation{},
		safe:         map[*api.Operation]bool{},
		barred:       map[*api.Operation]string{},
		calls:        map[string]*Request{},
		toolNames:    map[string]diag.Pos{},
		declared:     map[string]manifest.Members{},
		shapes:       map[string]*shapeEntry{},
		nestedNames:  map[nestedKey]string{},
		wholeShapes:  map[*api.Schema]*Shape{},
		wholeInputs:  map[*api.Schema]*Input{},
		pickedInputs: map[pickedKey]*Input{},
		completed:    map[*Input]bool{},
		patterns:     map[string]*Pattern{},
		tables:       map[diag.Pos]*Table{},
	}
	r.settings()
	r.declareShapes()
	for _, entry := range m.Calls {
		r.call(entry.Key, entry.Value)
	}
	for _, entry := range m.Tools {
		r.tool(entry)
	}
	r.finishShapes()
	return r.Program
}

func (r *resolver) settings() {
	for _, name := range r.manifest.Safe {
		if o := r.findOperation(name); o != nil {
			r.safe[o] = true
		}
	}
	for _, entry := range r.manifest.Barred {
		if o := r.findOperation(entry.Key); o != nil {
			r.barred[o] = entry.Value.Value
		}
	}
	r.Toolsets = []Toolset{{DefaultToolset, "On unless --toolsets or --tools leaves it out."}}
	for _, entry := range r.manifest.Toolsets {
		name := entry.Key.Value
		if name == DefaultToolset || name == "all" || !namePattern.MatchString(name) {
			r.problems.Addf(entry.Key.Pos, "%q cannot name a toolset: use %s, and neither default nor all", name, nameRule)
		}
		r.Toolsets = append(r.Toolsets, Toolset{name, entry.Value.Value})
	}
}

func (r *resolver) findOperation(name manifest.Text) *api.Operation {
	o := r.API.Operation(name.Value)
	if o == nil && name.IsSet() {
		r.problems.Unknown(name.Pos, "operation", name.Value, r.API.Names())
	}
	return o
}

// operation returns the named operation, or nil if there is no such thing or it
// cannot be called.
func (r *resolver) operation(name manifest.Text) *Operation {
	source := r.findOperation(name)
	if source == nil {
		return nil
	}
	for _, obstacle := range source.Obstacles {
		r.refuse(source, name.Pos, obstacle)
	}
	if source.Obstacles != nil {
		return nil
	}
	if o := r.operations[source]; o != nil {
		return o
	}
	o := &Operation{
		Operation:   source,
		GoName:      r.builders.take(Exported(source.Name)),
		Safe:        source.Method == http.MethodGet || source.Method == http.MethodHead || r.safe[source],
		QueryFields: map[string]string{},
	}
	fields := scope{}
	for _, f := range source.QueryParams {
		o.QueryFields[f.Name] = fields.take(Exported(f.Name))
	}
	r.operations[source] = o
	r.Operations = append(r.Operations, o)
	return o
}

// refuse reports an obstacle at its line in the spec.
func (r *resolver) refuse(o *api.Operation, usedAt diag.Pos, obstacle api.Obstacle) {
	r.problems.Addf(r.API.Pos(obstacle.At), "operation %s cannot be a tool (%s): %s", o.Name, usedAt, obstacle.Reason)
}

func (r *resolver) call(name manifest.Text, source manifest.Call) {
	goName := r.globals.take(Exported(name.Value), "", "Request", "Reply", "Caller")
	args := newArguments(r, goName+"Request")
	request := r.request(args, source, nil, goName, goName+"Reply")
	r.calls[name.Value] = request
	if request != nil {
		request.Name = name.Value
		args.finish(nil)
		r.Calls = append(r.Calls, request)
	}
}

// request binds an operation to args, adding the parameters that it needs. It
// returns nil if the operation is unusable.
func (r *resolver) request(args *arguments, source manifest.Call, shared manifest.Params, goName, resultName string) *Request {
	if !source.Operation.IsSet() && source.IsSet() {
		r.problems.Addf(source.Pos, `the key "operation" is missing`)
	}
	o := r.operation(source.Operation)
	if o == nil {
		r.excuse(source.Result)
		return nil
	}
	request := &Request{GoName: goName, Operation: o, Args: args.Input, Unscoped: source.Unscoped.Value}
	args.bind(request, source, shared)
	request.Result = r.result(request, source.Result, resultName)
	next := request.Result.Member(NextPageToken)
	for _, b := range request.Query {
		if b.Field.Name == PageToken && b.Param.Type.Kind == api.String && next != nil && next.Type.Kind == api.String && !next.Pointer {
			request.PageToken = b.Param
		}
	}
	return request
}

func (r *resolver) pattern(source string, pos diag.Pos) *Pattern {
	if _, err := regexp.Compile(source); err != nil {
		r.problems.Addf(pos, "the pattern is not a Go regular expression: %v", err)
	}
	if r.patterns[source] == nil {
		r.patterns[source] = &Pattern{r.globals.take("pattern"), source}
		r.Patterns = append(r.Patterns, r.patterns[source])
	}
	return r.patterns[source]
}

// table returns nil for a map without entries.
func (r *resolver) table(name string, entries manifest.Map[manifest.Text], otherwise string) *Table {
	if len(entries) == 0 {
		return nil
	}
	pos := entries[0].Key.Pos
	if r.tables[pos] == nil {
		r.tables[pos] = &Table{r.globals.take("tableOf" + Exported(name)), entries, otherwise}
		r.Tables = append(r.Tables, r.tables[pos])
	}
	return r.tables[pos]
}

// parseType reads the key type. It returns nil after reporting an unknown one.
func (r *resolver) parseType(name manifest.Text) *Type {
	var names []string
	for _, kind := range []api.Kind{api.String, api.Integer, api.Number, api.Boolean, api.Object} {
		switch name.Value {
		case string(kind):
			return &Type{Kind: kind}
		case string(kind) + "[]":
			return &Type{Kind: api.List, Items: &Type{Kind: kind}}
		}
		names = append(names, string(kind), string(kind)+"[]")
	}
	r.problems.Unknown(name.Pos, "type", name.Value, names)
	return nil
}

// An option is a key that was perhaps written, and the kind that it suits.
type option struct {
	key  string
	pos  diag.Pos
	kind api.Kind
}

// checkOptions reports the options that do not suit a value of type t. Those
// for a list suit only a list; the others suit a list's items too.
func (r *resolver) checkOptions(name string, t *Type, options []option) {
	for _, o := range options {
		if o.pos.IsSet() && !slices.Contains([]api.Kind{t.Kind, t.Innermost().Kind}, o.kind) {
			r.problems.Addf(o.pos, "%s needs type %s, but %q has type %s", o.key, o.kind, name, t)
		}
	}
}

// firstKey returns the position of a map's first key, if it has one.
func firstKey(m manifest.Map[manifest.Text]) diag.Pos {
	if len(m) == 0 {
		return diag.Pos{}
	}
	return m[0].Key.Pos
}
