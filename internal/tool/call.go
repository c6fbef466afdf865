package tool

import (
	"context"
	"encoding/json"

	"origin-mcp/internal/origin"
	"origin-mcp/internal/wire"
)

// A Handler runs a call. Its error is a fault.Arguments or a *fault.Failure.
type Handler func(context.Context, *Call) (Result, error)

// A Call is one run of a tool. The links of the chain fill it in, in this order.
type Call struct {
	Tool *Tool
	// JSON is the request's arguments member, and empty if it has none.
	JSON   []byte
	Origin *origin.Session
	// Arguments is what Tool.Arguments returned, once it has read JSON.
	Arguments Arguments
}

// Rewrite lets a link change the arguments before they are read. It does nothing
// if they are not an object, which reading them will report.
func (c *Call) Rewrite(change func(members map[string]json.RawMessage) error) (err error) {
	var members map[string]json.RawMessage
	if len(c.JSON) > 0 && json.Unmarshal(c.JSON, &members) != nil {
		return nil //nolint:nilerr // As the comment says.
	}
	if members == nil {
		members = map[string]json.RawMessage{}
	}
	if err = change(members); err == nil {
		c.JSON, err = json.Marshal(members)
	}
	return err
}

// A Result is what a call produced. It is encoded once, at the edge.
type Result struct {
	// Value encodes as a JSON object.
	Value wire.Encoder
	// Image, if it is set, goes in a content block after the text. Such a result
	// has no structuredContent, or common clients would drop the image.
	Image *Image
}

// An Image is a picture for the model to look at.
type Image struct {
	MIMEType string
	Data     []byte
}

// Value is a [Handler]'s return for what a request or a hook returned.
func Value(value wire.Encoder, err error) (Result, error) { return Result{Value: value}, err }

// ValueAndImage is [Value] for a hook that may return an image.
func ValueAndImage(value wire.Encoder, image *Image, err error) (Result, error) {
	return Result{Value: value, Image: image}, err
}
