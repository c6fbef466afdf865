package tool

import (
	"context"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"
)

// A Team is the namespace of a person who has signed in with OAuth. Origin's lists
// may refuse such a person's token, and this is what stands in for them.
type Team struct {
	Slug, Type string
	// Scopes are the most that a member's token holds.
	Scopes []string
	// Repositories returns the names that hold filter, of all that the server's app
	// can reach. The caller may not know of some, so none may be shown unchecked.
	Repositories func(ctx context.Context, filter string) ([]string, error)
	// Cipher is an AES that every replica has, and no caller.
	Cipher cipher.Block
}

// TeamCursorPrefix tells a [Team.Cursor] from Origin's page tokens.
const TeamCursorPrefix = "team."

// Cursor returns a page token for a place in the filter's list of Repositories.
// It is encrypted: a place that could be read or chosen would count the others.
func (t *Team) Cursor(filter string, place int) string {
	hash := sha256.Sum256([]byte(filter))
	block := binary.BigEndian.AppendUint32(hash[:12], uint32(place))
	t.Cipher.Encrypt(block, block)
	return TeamCursorPrefix + base64.RawURLEncoding.EncodeToString(block)
}

// Place returns what a Cursor for the same filter was made from.
func (t *Team) Place(filter, cursor string) (place int, ok bool) {
	block, err := base64.RawURLEncoding.DecodeString(strings.TrimPrefix(cursor, TeamCursorPrefix))
	if err != nil || len(block) != t.Cipher.BlockSize() {
		return 0, false
	}
	t.Cipher.Decrypt(block, block)
	place = int(binary.BigEndian.Uint32(block[12:]))
	return place, t.Cursor(filter, place) == cursor
}
