package resolve

import (
	"slices"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// operationOf returns the operation of a call or a view, or nil after a mistake.
func (r *resolver) operationOf(source manifest.Call) *model.Operation {
	if source.IsSet() && !source.Keys.Has("operation") && !source.Keys.Has("views") {
		r.problems.Addf(source.Pos, `the key "operation" is missing`)
	}
	return r.operation(source.Operation)
}

// standIn returns what takes the operation's place for a hook without one. It is
// never sent, and only lends parameters: the repository's, unless the view is
// unscoped, and for each without a type that of a call which has its name.
func (r *resolver) standIn(source manifest.View, shared manifest.Params, uses []model.Use) *model.Operation {
	o := new(api.Operation)
	for _, names := range [][]manifest.Text{r.manifest.Repository.Owner, r.manifest.Repository.Name} {
		if len(names) > 0 && !source.Unscoped.Value {
			o.PathParams = append(o.PathParams, r.pathParam(names[0].Value)...)
		}
	}
	for _, p := range slices.Concat(shared, source.Params) {
		for _, use := range uses {
			if p.Keys.Has("type") || lend(o, p.Name.Value, use.Request) {
				break
			}
		}
	}
	return &model.Operation{Operation: o, Safe: true}
}

// pathParam returns the spec's first path parameter of that name, if it has one.
func (r *resolver) pathParam(name string) []*api.Field {
	for _, o := range r.API.Operations {
		if i := slices.Index(api.FieldNames(o.PathParams), name); i >= 0 {
			return o.PathParams[i : i+1]
		}
	}
	return nil
}

// lend gives o the call's parameter of that name, and reports whether it has one.
func lend(o *api.Operation, name string, call *model.Request) bool {
	for i, b := range slices.Concat(call.Path, call.Query) {
		if b.Param.Name != name {
			continue
		}
		field := *b.Field
		switch {
		case b.Param == call.Owner || b.Param == call.Repository:
			if !slices.Contains(api.FieldNames(o.PathParams), field.Name) {
				o.PathParams = append(o.PathParams, &field)
			}
		case i < len(call.Path):
			field.Name, o.PathParams = name, append(o.PathParams, &field)
		default:
			field.Name, o.QueryParams = name, append(o.QueryParams, &field)
		}
		return true
	}
	return false
}

// request binds an operation to args, adding the parameters that it needs. It
// returns nil if the operation is.
func (r *resolver) request(args *arguments, o *model.Operation, source manifest.Call, shared manifest.Params, goName, resultName string) *model.Request {
	if o == nil {
		return nil
	}
	request := &model.Request{GoName: goName, Operation: o, Args: args.Input, Unscoped: source.Unscoped.Value}
	args.bind(request, source, shared)
	request.Result = r.result(request, source, resultName)
	request.Revision = boundTo(request, o.Revision, api.String)
	if next := request.Result.Member(model.NextPageToken); next != nil && next.Type.Kind == api.String && !next.Pointer {
		request.PageToken, request.PageSize = boundTo(request, model.PageToken, api.String), boundTo(request, model.PageSize, api.Integer)
	}
	return request
}

// boundTo returns the parameter of that kind which fills the named field, or nil.
func boundTo(request *model.Request, field string, kind api.Kind) (p *model.Param) {
	for _, b := range slices.Concat(request.Path, request.Query) {
		if b.Field.Name == field {
			p = b.Param
		}
	}
	if request.Body != nil && field != model.PageToken {
		for _, node := range request.Body.Children {
			if node.Key == field && p == nil {
				p = node.Param
			}
		}
	}
	if p == nil || p.Type.Kind != kind {
		return nil
	}
	return p
}
