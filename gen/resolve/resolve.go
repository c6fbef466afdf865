// Package resolve joins the manifest to the spec. It settles what each tool takes,
// sends and returns, and finds every mistake, so that package emit has only to print.
package resolve

import (
	"fmt"

	"origin-mcp/gen/api"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

type resolver struct {
	*model.Program
	manifest *manifest.Manifest
	problems *diag.List
	// warnings are for what compiles, but hardly to the tool that was meant.
	warnings *diag.List

	// globals holds the generated package's names, and builders the client's.
	globals, builders scope
	operations        map[*api.Operation]*model.Operation
	common            map[string]manifest.ParamOptions
	calls             map[string]*model.Request
	groups            map[string]*model.Group
	toolNames         map[string]diag.Pos
	// slots holds what each parameter fills, so that a call can lend it to a hook.
	slots map[*model.Param]*slot

	shapes       map[string]*shapeEntry
	inPlace      map[placeKey]*shapeEntry
	wholeShapes  map[*api.Schema]*model.Shape
	wholeInputs  map[*api.Schema]*model.Input
	pickedInputs map[pickedKey]*model.Input
	completed    map[*model.Input]bool
	patterns     map[string]*model.Pattern
	tables       map[string]*model.Table
	// These lost a member or a parameter to a mistake, so none is reported unknown.
	doubtfulShapes map[*model.Shape]bool
	doubtfulInputs map[*model.Input]bool
	// unsure is set while a mistake may be why no reply fills a shape.
	unsure bool
}

// Program builds the program. It is fit to emit only if no problem was added;
// otherwise it lacks the tools and members that could not be understood.
func Program(m *manifest.Manifest, spec *api.API, problems, warnings *diag.List) *model.Program {
	r := &resolver{
		Program:        &model.Program{API: spec, Scopes: knownScopes(spec.Scopes), Safe: map[*api.Operation]bool{}, Barred: map[*api.Operation]string{}},
		manifest:       m,
		problems:       problems,
		warnings:       warnings,
		globals:        scope{"All": true, "Hooks": true, "Session": true, "Client": true, "Pages": true, "Source": true, "Destination": true, "SourceCaller": true, "DestinationCaller": true, "Send": true, "Repos": true},
		builders:       scope{"Client": true, "Server": true, "RequestEditors": true},
		operations:     map[*api.Operation]*model.Operation{},
		common:         map[string]manifest.ParamOptions{},
		calls:          gitCalls(),
		groups:         map[string]*model.Group{},
		toolNames:      map[string]diag.Pos{},
		slots:          map[*model.Param]*slot{},
		shapes:         map[string]*shapeEntry{},
		inPlace:        map[placeKey]*shapeEntry{},
		wholeShapes:    map[*api.Schema]*model.Shape{},
		wholeInputs:    map[*api.Schema]*model.Input{},
		pickedInputs:   map[pickedKey]*model.Input{},
		completed:      map[*model.Input]bool{},
		doubtfulShapes: map[*model.Shape]bool{},
		doubtfulInputs: map[*model.Input]bool{},
		patterns:       map[string]*model.Pattern{},
		tables:         map[string]*model.Table{},
	}
	r.settings()
	r.declareShapes()
	for _, entry := range m.Calls {
		before := len(*problems)
		r.call(entry.Key, entry.Value)
		noteUse((*problems)[before:], entry.Key.Pos)
	}
	for _, entry := range m.Groups {
		r.group(entry.Key, entry.Value)
	}
	sources := map[*model.Tool]manifest.Tool{}
	for _, entry := range m.Tools {
		before := len(*problems)
		sources[r.tool(entry)] = entry
		noteUse((*problems)[before:], entry.Pos)
	}
	r.finishShapes()
	for _, t := range r.Tools {
		r.examples(t, sources[t])
	}
	return r.Program
}

// noteUse names an entry in those of its problems that lie above it. A shape, an
// anchor or the top-level params may suit every entry but the one just written.
func noteUse(problems diag.List, entry diag.Pos) {
	for i, p := range problems {
		if p.Pos.File == entry.File && p.Pos.Line < entry.Line {
			problems[i].UsedAt = entry
		}
	}
}

func (r *resolver) findOperation(name manifest.Text) *api.Operation {
	o := r.API.Operation(name.Value)
	if o == nil && name.IsSet() {
		r.problems.Unknown(name.Pos, "operation", api.ShortName(name.Value), r.API.Names())
	}
	return o
}

// operation returns the named operation, or nil if there is no such thing or it
// cannot be called.
func (r *resolver) operation(name manifest.Text) *model.Operation {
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
	o := &model.Operation{
		Operation:   source,
		GoName:      r.builders.take(model.Exported(source.Name), "", "WithBody"),
		Safe:        r.Safe[source],
		QueryFields: map[string]string{},
	}
	variables, fields := scope{}, scope{}
	for _, f := range source.PathParams {
		o.PathFields = append(o.PathFields, variables.take(model.Exported(f.Name)))
	}
	for _, f := range source.QueryParams {
		o.QueryFields[f.Name] = fields.take(model.Exported(f.Name))
	}
	r.operations[source] = o
	r.Operations = append(r.Operations, o)
	return o
}

// refuse reports an obstacle at its line in the spec.
func (r *resolver) refuse(o *api.Operation, usedAt diag.Pos, obstacle api.Obstacle) {
	message := fmt.Sprintf("operation %s cannot be a tool: %s", o.Name, obstacle.Reason)
	*r.problems = append(*r.problems, diag.Problem{Pos: r.API.Pos(obstacle.At), Message: message, UsedAt: usedAt})
}
