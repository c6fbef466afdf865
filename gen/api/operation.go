package api

import (
	"cmp"
	"fmt"
	"maps"
	"mime"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"origin-mcp/spec"
)

const jsonType = "application/json"

var (
	servicePrefix = regexp.MustCompile(`^[A-Za-z]+Service_`)
	placeholder   = regexp.MustCompile(`\{([^{}]*)\}`)
	// oapi-codegen puts routes and query parameters' names in its source unescaped.
	plainRoute = regexp.MustCompile(`^(/([\w.~:@,;=+$-]|\{[\w.-]+\})*)+$`)
	plainName  = regexp.MustCompile(`^[\w.:@$\[\]-]+$`)
)

func (c *converter) operation(route, method string, item *openapi3.PathItem) *Operation {
	source := item.GetOperation(method)
	o := &Operation{
		Name:        ShortName(source.OperationID),
		Method:      method,
		Path:        route,
		Description: cmp.Or(source.Description, source.Summary),
		At:          Location{"paths", route, strings.ToLower(method)},
	}
	o.readScopes(source)
	for i, p := range item.Parameters {
		if source.Parameters.GetByInAndName(p.Value.In, p.Value.Name) == nil {
			c.parameter(o, p.Value, Location{"paths", route, "parameters", strconv.Itoa(i)})
		}
	}
	for i, p := range source.Parameters {
		c.parameter(o, p.Value, o.At.to("parameters", strconv.Itoa(i)))
	}
	slices.SortFunc(o.PathParams, func(a, b *Field) int {
		return strings.Index(route, "{"+a.Name+"}") - strings.Index(route, "{"+b.Name+"}")
	})
	o.checkRoute(slices.Concat(item.Parameters, source.Parameters))
	if source.RequestBody != nil {
		c.body(o, source.RequestBody.Value.Content)
	}
	c.reply(o, source.Responses)
	o.readPoints(source)
	o.readRevision(source)
	seen := map[*Schema]bool{}
	for _, f := range slices.Concat(o.PathParams, o.QueryParams) {
		o.checkSchema(f.Schema, seen)
	}
	o.checkSchema(o.Body, seen)
	o.checkSchema(o.Reply, seen)
	return o
}

// checkRoute holds the route's placeholders to the declared parameters.
func (o *Operation) checkRoute(declared openapi3.Parameters) {
	at := Location{"paths", o.Path}
	if !plainRoute.MatchString(o.Path) {
		o.obstacle(at, "its path has a character that would need escaping")
	}
	for _, match := range placeholder.FindAllStringSubmatch(o.Path, -1) {
		if declared.GetByInAndName(openapi3.ParameterInPath, match[1]) == nil {
			o.obstacle(o.At, "it does not declare its path's parameter %q", match[1])
		}
	}
	for _, f := range o.PathParams {
		switch strings.Count(o.Path, "{"+f.Name+"}") {
		case 0:
			o.obstacle(at, "its path lacks the parameter %q", f.Name)
		case 1:
		default:
			o.obstacle(at, "its path has the parameter %q twice", f.Name)
		}
	}
}

// checkSchema finds the flaws in s, and in all that it holds.
func (o *Operation) checkSchema(s *Schema, seen map[*Schema]bool) {
	if s == nil || seen[s] {
		return
	}
	seen[s] = true
	if s.flaw != "" {
		o.obstacle(s.At, "%s", s.flaw)
	}
	o.checkSchema(s.Items, seen)
	for _, f := range s.Fields {
		o.checkSchema(f.Schema, seen)
	}
}

func (o *Operation) obstacle(at Location, format string, values ...any) {
	o.Obstacles = append(o.Obstacles, Obstacle{at, fmt.Sprintf(format, values...)})
}

func (o *Operation) readScopes(source *openapi3.Operation) {
	access, err := spec.AccessOf(source)
	if err != nil {
		o.obstacle(o.At.to(spec.AccessKey), "its %s is not a mapping of tokenTypes, scopes and ambient", spec.AccessKey)
	}
	o.TokenKinds, o.Scopes, o.Ambient = access.TokenTypes, access.Scopes, access.Ambient
}

func (o *Operation) readPoints(source *openapi3.Operation) {
	const key = "x-origin-points"
	value, given := source.Extensions[key]
	points, _ := value.(float64)
	if o.Points = int(points); given && o.Points < 1 {
		o.obstacle(o.At.to(key), "its %s is not a positive number", key)
	}
}

func (o *Operation) readRevision(source *openapi3.Operation) {
	const key = "x-origin-revision"
	value, given := source.Extensions[key]
	o.Revision, _ = value.(string)
	named := slices.Contains(FieldNames(slices.Concat(o.PathParams, o.QueryParams)), o.Revision) || o.Body.Field(o.Revision) != nil
	if given && !named {
		o.obstacle(o.At.to(key), "its %s names none of its parameters", key)
	}
}

func (c *converter) parameter(o *Operation, p *openapi3.Parameter, at Location) {
	if p.Schema == nil {
		o.obstacle(at, "its parameter %q has no schema", p.Name)
		return
	}
	f := &Field{
		Name:        p.Name,
		Description: p.Description,
		Schema:      c.schema(p.Schema, at.to("schema")),
		Required:    p.Required || p.In == openapi3.ParameterInPath,
		Style:       p.Style,
		Explode:     p.Explode,
	}
	f.PathValue, _ = p.Extensions["x-path-value"].(string)
	for _, key := range slices.Sorted(maps.Keys(p.Extensions)) {
		if !strings.HasPrefix(key, "x-") {
			o.obstacle(at, "its parameter %q has the key %q, which OpenAPI does not", p.Name, key)
		}
	}
	siblings := o.QueryParams
	if p.In == openapi3.ParameterInPath {
		siblings = o.PathParams
	}
	switch {
	case p.In != openapi3.ParameterInPath && p.In != openapi3.ParameterInQuery:
		o.obstacle(at, "its parameter %q goes in a %s, and only the path and the query are supported", p.Name, p.In)
	case !slices.Contains([]string{"", "segments", "prefix", "text"}, f.PathValue):
		o.obstacle(at, "the x-path-value of its parameter %q is not segments, prefix or text", p.Name)
	case slices.Contains(FieldNames(siblings), p.Name):
		o.obstacle(at, "it declares the parameter %q twice", p.Name)
	case p.In == openapi3.ParameterInPath:
		o.addPathParam(f, at)
	default:
		o.addQueryParam(f, at)
	}
}

func (o *Operation) addPathParam(f *Field, at Location) {
	simple := f.Style == "" || f.Style == openapi3.SerializationSimple
	if simple && (f.Schema.Kind == String || f.Schema.Kind == Integer) {
		o.PathParams = append(o.PathParams, f)
	} else {
		o.obstacle(at, "its path parameter %q is not a plain string or integer", f.Name)
	}
}

func (o *Operation) addQueryParam(f *Field, at Location) {
	value, styleFits := f.Schema, f.Style == "" || f.Style == openapi3.SerializationForm
	if value.Kind == List {
		value, styleFits = value.Items, f.Style != openapi3.SerializationDeepObject
	}
	switch {
	case !plainName.MatchString(f.Name):
		o.obstacle(at, "the name of its query parameter %q has a character that would need escaping", f.Name)
	case !styleFits:
		o.obstacle(at, "its query parameter %q has the style %s, which is not supported for its type", f.Name, f.Style)
	case !value.Kind.IsScalar():
		o.obstacle(at, "its query parameter %q is neither a single value nor a list of them", f.Name)
	default:
		o.QueryParams = append(o.QueryParams, f)
	}
}

// jsonIn returns the JSON among the media types that content offers, or nil.
func jsonIn(content openapi3.Content) (mediaType string, schema *openapi3.SchemaRef) {
	for _, mediaType := range slices.Sorted(maps.Keys(content)) {
		if plain, _, _ := mime.ParseMediaType(mediaType); plain == jsonType && content[mediaType] != nil {
			return mediaType, content[mediaType].Schema
		}
	}
	return "", nil
}

func mediaTypes(content openapi3.Content) string {
	return strings.Join(slices.Sorted(maps.Keys(content)), ", ")
}

func (c *converter) body(o *Operation, content openapi3.Content) {
	at := o.At.to("requestBody", "content")
	mediaType, schema := jsonIn(content)
	if schema == nil {
		o.obstacle(at, "its body is not JSON with a schema, but %s", mediaTypes(content))
		return
	}
	o.Body = c.schema(schema, at.to(mediaType, "schema"))
	if s := schema.Value; o.Body.Kind == FreeForm && s.AdditionalProperties == (openapi3.AdditionalProperties{}) && len(s.AnyOf)+len(s.OneOf) == 0 {
		// A bare `type: object` is what remains of a message whose fields are all in the path.
		o.Body = &Schema{At: o.Body.At, Kind: Object}
	}
}

func (c *converter) reply(o *Operation, responses *openapi3.Responses) {
	succeeds := false
	for _, status := range slices.Sorted(maps.Keys(responses.Map())) {
		if !strings.HasPrefix(status, "2") {
			continue
		}
		succeeds = true
		at := o.At.to("responses", status)
		content := responses.Value(status).Value.Content
		if len(content) == 0 {
			o.NoContent = true
			continue
		}
		mediaType, schema := jsonIn(content)
		if schema == nil {
			o.obstacle(at, "it answers with %s, and a tool's result must be JSON with a schema", mediaTypes(content))
			continue
		}
		switch reply := c.schema(schema, at.to("content", mediaType, "schema")); {
		case o.Reply != nil && o.Reply != reply:
			o.obstacle(at, "its successful replies have different schemas")
		case reply.Kind != Object && reply.Kind != FreeForm && reply.Kind != List:
			o.obstacle(at, "it answers with a %s, not an object or a list", reply.Kind)
		default:
			o.Reply = reply
		}
	}
	if !succeeds {
		o.obstacle(o.At.to("responses"), "it has no 2xx response")
	}
	if o.Reply != nil && o.Reply.BareArray != "" && o.Reply.Field(o.Reply.BareArray) == nil {
		o.obstacle(o.Reply.At.to("x-bare-array"), "the x-bare-array of its reply names no member")
	}
	if o.Reply != nil && o.Reply.Kind == List {
		const items = "items"
		o.Reply = &Schema{At: o.Reply.At, Kind: Object, BareArray: items, Fields: []*Field{{Name: items, Schema: o.Reply}}}
	}
}
