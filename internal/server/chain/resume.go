package chain

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"

	"origin-mcp/internal/tool/cut"
)

const pageToken = "pageToken"

// remade returns the arguments that a cursor repeats, each with its place there.
func remade(cursor *cut.Cursor) map[string]*string {
	return map[string]*string{pageToken: &cursor.PageToken, "pageSize": &cursor.PageSize, "view": &cursor.View}
}

// resume replaces a cursor among the arguments by those that made its result.
func resume(next handler) handler {
	return func(ctx context.Context, c *call) error {
		if bytes.Contains(c.JSON, []byte(`"`+pageToken+`"`)) && (!c.Tool.Paged || bytes.Contains(c.JSON, []byte(`"`+cut.Prefix))) {
			if err := c.Rewrite(c.takeCursor); err != nil {
				return err
			}
		}
		return next(ctx, c)
	}
}

func (c *call) takeCursor(arguments map[string]json.RawMessage) (err error) {
	var token string
	_ = json.Unmarshal(arguments[pageToken], &token) // What is no text is no token.
	switch {
	case strings.HasPrefix(token, cut.Prefix):
	case c.Tool.Paged:
		return nil
	case token != "":
		return cut.ErrToken()
	default:
		delete(arguments, pageToken)
		return nil
	}
	if c.cursor, err = cut.ParseCursor(token); err != nil {
		return err
	}
	for name, value := range remade(&c.cursor) {
		if delete(arguments, name); json.Valid([]byte(*value)) {
			arguments[name] = json.RawMessage(*value)
		}
	}
	return nil
}
