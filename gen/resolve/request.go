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
// never sent, and only lends parameters: the repository's, and those of the hook's
// calls, by the names that they have there. The first call to have a name lends it.
func (r *resolver) standIn(unscoped bool, uses []model.Use) *model.Operation {
	o := new(api.Operation)
	for _, names := range [][]manifest.Text{r.manifest.Repository.Owner, r.manifest.Repository.Name} {
		if len(names) > 0 && !unscoped {
			o.PathParams = append(o.PathParams, r.pathParam(names[0].Value)...)
		}
	}
	lent := nameSet{}
	for _, use := range uses {
		for _, p := range use.Args.Params {
			s := r.slots[p]
			if s == nil || lent[p.Name] {
				continue
			}
			lent[p.Name] = true
			field := *s.field()
			field.Name, field.Required = p.Name, s.required()
			switch {
			case s.in != inPath:
				o.QueryParams = append(o.QueryParams, &field)
			case r.slotRole(s) == "":
				o.PathParams = append(o.PathParams, &field)
			case unscoped && !slices.Contains(api.FieldNames(o.PathParams), s.field().Name):
				o.PathParams = append(o.PathParams, s.field()) // Its role goes by the spec's name.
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

// request binds an operation to args, adding the parameters that it needs. It
// returns nil for a nil operation.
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
