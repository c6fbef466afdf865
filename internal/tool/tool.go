// Package tool is the contract between generated handlers and the server that
// runs them.
package tool

import (
	"context"

	"origin-mcp/internal/origin"
	"origin-mcp/internal/wire"
)

// DefaultToolset holds the tools that name no other.
const DefaultToolset = "default"

// A Tool is one entry of tools.yaml, compiled.
type Tool struct {
	Name    string
	Toolset string
	// Definition is the tool's entry in a tools/list result, as indented JSON.
	Definition string
	// ReadOnly marks a tool that can reach no write.
	ReadOnly bool
	// Needs has an entry for each distinct need among the tool's views. The tool
	// is of use to a caller who meets any one.
	Needs []Need
	// Run does the work, and on success leaves a JSON object in call.Result.
	// An error is a fault.Arguments or a *fault.Failure.
	Run func(ctx context.Context, call *Call) error
}

// A Need is what a credential must be and have for a view to work.
type Need struct {
	// Kinds lists the tokens that Origin accepts; nil if the spec does not say.
	Kinds []TokenKind
	// Scopes leaves out those that such a token always has.
	Scopes []string
}

// A TokenKind is a kind of credential, as the spec's tokenTypes names it.
type TokenKind string

// The kinds that a token's look tells apart.
const (
	User         TokenKind = "user"
	Installation TokenKind = "installation"
	App          TokenKind = "app"
)

// A Call is one run of a tool. The server sets the first three fields.
type Call struct {
	// Arguments is the request's arguments member, as JSON; empty if it has none.
	// Run keeps no reference to it.
	Arguments []byte
	Origin    *origin.Session
	// Result is empty to begin with.
	Result *wire.Writer

	// Owner and Name are the repository that the arguments name, for the log.
	Owner, Name string
	// Image, if Run sets it, goes in a content block after the text. Such a result
	// has no structuredContent, or common clients would drop the image.
	Image *Image
}

// An Image is a picture for the model to look at.
type Image struct {
	MIMEType string
	Data     []byte
}

// Finish ends a call with what its handler returned.
func (c *Call) Finish(result wire.Encoder, err error) error {
	if err == nil {
		c.Result.Widen()
		result.Encode(c.Result)
	}
	return err
}

// FinishWithImage is [Call.Finish] for a handler that may return an image.
func (c *Call) FinishWithImage(result wire.Encoder, image *Image, err error) error {
	c.Image = image
	return c.Finish(result, err)
}
