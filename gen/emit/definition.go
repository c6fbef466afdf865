package emit

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/invopop/jsonschema"

	"origin-mcp/gen/api"
	"origin-mcp/gen/manifest"
	"origin-mcp/gen/model"
)

// A toolDefinition is an entry of a tools/list result.
type toolDefinition struct {
	Name         string             `json:"name"`
	Description  string             `json:"description"`
	InputSchema  *jsonschema.Schema `json:"inputSchema"`
	OutputSchema *jsonschema.Schema `json:"outputSchema,omitempty"`
	Annotations  annotations        `json:"annotations"`
	Meta         map[string]bool    `json:"_meta,omitempty"`
}

// annotations has no omitempty, because two of MCP's defaults are true.
type annotations struct {
	Title       string `json:"title"`
	ReadOnly    bool   `json:"readOnlyHint"`
	Destructive bool   `json:"destructiveHint"`
	Idempotent  bool   `json:"idempotentHint"`
	OpenWorld   bool   `json:"openWorldHint"`
}

func definition(t *model.Tool) ([]byte, error) {
	title := strings.ToUpper(t.Name[:1]) + strings.ReplaceAll(t.Name[1:], "_", " ")
	d := toolDefinition{
		Name:        t.Name,
		Description: t.Description,
		InputSchema: inputSchema(t.Args, nil),
		Annotations: annotations{title, t.ReadOnly, t.Destructive, t.Idempotent, t.OpenWorld},
	}
	if t.ReadOnly && !t.Paged() && !t.Image { // Any result may be cut.
		d.InputSchema.Properties.Set(model.PageToken, &jsonschema.Schema{Type: string(api.String)})
	}
	// Clients that see structured content drop the image, and those that see an
	// outputSchema insist on structured content.
	if !t.Image {
		d.OutputSchema = outputSchema(t)
	}
	if t.Confirm {
		d.Meta = map[string]bool{"cursor/requiresConfirmation": true, "anthropic/requiresUserInteraction": true}
	}
	return indented(d)
}

func manifestSchema(p *model.Program) ([]byte, error) {
	choices := manifest.Choices{Scopes: p.Scopes, Types: model.TypeNames, Writes: model.Writes}
	for _, o := range p.API.Operations {
		summary := o.Method + " " + o.Path + ": " + api.Summary(o.Description, 0)
		choices.Operations = append(choices.Operations, manifest.Entry[string]{Key: manifest.Text{Value: o.Name}, Value: summary})
	}
	return indented(manifest.Schema(choices))
}

func indented[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
