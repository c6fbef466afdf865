package emit

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/oapi-codegen/oapi-codegen/v2/pkg/codegen"

	"golang.org/x/tools/imports"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// generating guards oapi-codegen, which keeps its state in package variables.
var generating sync.Mutex

// restBuilders has oapi-codegen write the request builders for the operations in use.
//
// It is given their routes and parameters only. Bodies and replies pass through
// the generated encoders and decoders, so its reflection-based models of them
// would be dead weight.
func restBuilders(p *model.Program) ([]byte, error) {
	document := &openapi3.T{OpenAPI: "3.0.3", Info: &openapi3.Info{}, Paths: openapi3.NewPaths()}
	for _, o := range p.Operations {
		route, operation := restOperation(o)
		document.AddOperation(route, o.Method, operation)
	}
	generating.Lock()
	defer generating.Unlock()
	code, err := codegen.Generate(document, codegen.Configuration{
		PackageName: "rest",
		Generate:    codegen.GenerateOptions{Client: true, Models: true},
		OutputOptions: codegen.OutputOptions{
			UserTemplates: map[string]string{"client-with-responses.tmpl": "{{\"\"}}\n"},
		},
		// Otherwise the header depends on how the compiler was built.
		NoVCSVersionOverride: new("v2"),
	})
	if err != nil {
		return nil, fmt.Errorf("oapi-codegen: %w", err)
	}
	return buildersOf(code)
}

// buildersOf keeps the request builders and their parameters. oapi-codegen's own
// client would be a second way to Origin, past the guard.
func buildersOf(code string) ([]byte, error) {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, "", code, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, fmt.Errorf("oapi-codegen: %w", err)
	}
	var kept bytes.Buffer
	from := 0
	for _, declaration := range file.Decls {
		to := positions.Position(declaration.End()).Offset
		if isBuilder(declaration) {
			kept.WriteString(code[from:to])
		}
		from = to
	}
	return imports.Process("builders.go", append(kept.Bytes(), '\n'), nil)
}

func isBuilder(declaration ast.Decl) bool {
	if function, ok := declaration.(*ast.FuncDecl); ok {
		return function.Recv == nil && strings.HasPrefix(function.Name.Name, "New") && strings.Contains(function.Name.Name, "Request")
	}
	named, isType := declaration.(*ast.GenDecl).Specs[0].(*ast.TypeSpec)
	return !isType || strings.HasSuffix(named.Name.Name, "Params") // The imports stay too.
}

func restOperation(o *model.Operation) (route string, operation *openapi3.Operation) {
	operation = &openapi3.Operation{OperationID: o.GoName, Responses: openapi3.NewResponses()}
	var renamed []string
	for i, f := range o.PathParams {
		// The builder has variables of its own, such as body and server.
		name := "the" + o.PathFields[i]
		renamed = append(renamed, "{"+f.Name+"}", "{"+name+"}")
		operation.AddParameter(openapi3.NewPathParameter(name).WithSchema(restSchema(f.Schema)))
	}
	for _, f := range o.QueryParams {
		param := openapi3.NewQueryParameter(f.Name).WithRequired(f.Required).WithSchema(restSchema(f.Schema))
		param.Style, param.Explode = f.Style, f.Explode
		param.Extensions = map[string]any{"x-go-name": o.QueryFields[f.Name]}
		operation.AddParameter(param)
	}
	if o.Body != nil {
		content := openapi3.Content{"application/octet-stream": openapi3.NewMediaType()}
		operation.RequestBody = &openapi3.RequestBodyRef{Value: openapi3.NewRequestBody().WithContent(content)}
	}
	return strings.NewReplacer(renamed...).Replace(o.Path), operation
}

// restSchema gives a parameter the Go type that the handlers hold it in.
func restSchema(s *api.Schema) *openapi3.Schema {
	switch s.Kind {
	case api.List:
		return openapi3.NewArraySchema().WithItems(restSchema(s.Items))
	case api.Integer:
		return openapi3.NewInt64Schema()
	case api.Number:
		return openapi3.NewFloat64Schema().WithFormat("double")
	case api.Boolean:
		return openapi3.NewBoolSchema()
	}
	return openapi3.NewStringSchema()
}
