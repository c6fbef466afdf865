package chain

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math"

	"origin-mcp/internal/tool/cut"
	"origin-mcp/internal/tool/result"
	"origin-mcp/internal/wire"
)

// fit encodes the result, and cuts it to what the client can take. The whole of
// one that is cut is kept for a while, so that its other pieces cost no request.
func fit(next handler) handler {
	return func(ctx context.Context, c *call) error {
		resuming := c.cursor.From != nil
		if resuming {
			if whole, kept := c.Origin.Recall(c.copyName()); kept {
				return c.cutPiece(whole)
			}
		}
		if err := next(ctx, c); err != nil {
			return err
		}
		encoded := wire.GetWriter()
		defer encoded.Release()
		encoded.Expect(c.Origin.LargestReplySize() * 5 / 4) // Quoting wants some to spare.
		c.result.Value.Encode(encoded)
		c.result.Value = nil // It may be huge, and the client slow.
		encoded.Buf = result.Safe(encoded.Buf, c.JSON)
		if !resuming && len(encoded.Buf) <= c.limit() {
			c.piece.Buf, encoded.Buf = encoded.Buf, c.piece.Buf
			return nil
		}
		if err := c.Rewrite(c.startCursor); err != nil {
			return err
		}
		if c.cursor.Copy = crc32.ChecksumIEEE(encoded.Buf); !c.Origin.Wrote() {
			c.Origin.Keep(c.copyName(), encoded.Buf)
		}
		return c.cutPiece(encoded.Buf)
	}
}

func (c *call) limit() int { return cmp.Or(c.caller.MaxResult, math.MaxInt32) }

// startCursor notes what the result was made from. Rewriting the arguments has
// also put them in the form in which a later call's will be.
func (c *call) startCursor(arguments map[string]json.RawMessage) error {
	for name, value := range remade(&c.cursor) {
		*value = string(arguments[name])
	}
	return nil
}

func (c *call) copyName() string { return fmt.Sprintf("%s %d %s", c.Tool.Name, c.cursor.Copy, c.JSON) }

func (c *call) cutPiece(whole []byte) error {
	piece, err := cut.Piece(whole, c.cursor, c.limit(), !c.Origin.Wrote())
	c.piece.Buf = append(c.piece.Buf, piece...)
	return err
}
