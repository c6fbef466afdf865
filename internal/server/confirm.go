package server

import (
	"crypto/rand"

	"github.com/tidwall/sjson"

	"origin-mcp/internal/tool"
)

// The values of --confirm that are not the default.
const (
	ConfirmServer = "server"
	ConfirmNever  = "never"
)

// minConfirmSecret is the length of --confirm-secret that cannot be guessed.
const minConfirmSecret = 32

// confirmKey returns what seals the server's questions, or nil if it asks none.
func (c *Config) confirmKey() []byte {
	switch {
	case c.Confirm != ConfirmServer:
		return nil
	case c.ConfirmSecret != "":
		return []byte(c.ConfirmSecret)
	case c.App != nil:
		return c.App.Secret("confirm")
	}
	return []byte(rand.Text())
}

// unflag takes away the flags that make clients ask, which are all of its _meta.
func unflag(t *tool.Tool) (err error) {
	if t.Confirm {
		t.Definition, err = sjson.Delete(t.Definition, "_meta")
	}
	return err
}
