package cli

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/wire"
)

type toolsCommand struct {
	Name   string     `arg:"" optional:"" predictor:"tool" help:"The tool to show in full, whether or not it is offered."`
	Server localFlags `embed:""`
}

func (*toolsCommand) Help() string {
	return `Without a name, it lists what stdio would list. It needs no credential, and makes no request.

Examples:

	origin-mcp tools --toolsets all
	origin-mcp tools grep_contents`
}

// A summary is a tool's entry in the list.
type summary struct {
	Name        string `json:"name"`
	Toolset     string `json:"toolset"`
	ReadOnly    bool   `json:"readOnly"`
	Description string `json:"description"`
}

func (c *toolsCommand) Run(system System) error {
	s, err := c.Server.open(nil)
	if err != nil {
		return err
	}
	if c.Name != "" {
		t, err := s.Catalog.Find(c.Name)
		if err != nil {
			return usageError{err}
		}
		return printJSON(system.Stdout, json.RawMessage(t.Definition))
	}

	source, err := c.Server.source(s)
	if errors.Is(err, credential.ErrNone) {
		source = new(credential.Source)
	} else if err != nil {
		return err
	}
	var listing wire.Writer
	s.ToolsFor(source)().List(&listing)
	var summaries []summary
	if err := json.Unmarshal(listing.Buf, &summaries); err != nil {
		return err
	}
	for i := range summaries {
		t, err := s.Catalog.Find(summaries[i].Name)
		if err != nil {
			return err
		}
		summaries[i].Toolset, summaries[i].ReadOnly = t.Toolsets[0], t.ReadOnly
	}
	return printJSON(system.Stdout, summaries)
}

func printJSON(w io.Writer, value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, printable(text.String()))
	return err
}
