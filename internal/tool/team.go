package tool

import (
	"context"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"strings"
	"sync"
)

// A Team is the namespace of a person who has signed in with OAuth. Origin's lists
// may refuse such a person's token, and this is what stands in for them. Each token that is
// minted has a Team of its own, so what one has noted is soon forgotten.
type Team struct {
	Slug, Type string
	// Scopes are the most that a member's token holds.
	Scopes []string
	// Repositories returns the names of all that the server's app can reach. The
	// caller may not know of some, so none may be shown unchecked.
	Repositories func(context.Context) ([]string, error)
	// Cipher is an AES that every replica has, and no caller.
	Cipher cipher.Block

	// readable maps each name that has been tried to a bool.
	readable sync.Map
}

// Note records whether the person can read a repository.
func (t *Team) Note(name string, readable bool) { t.readable.Store(name, readable) }

// Tried reports whether a repository has been noted.
func (t *Team) Tried(name string) bool {
	_, tried := t.readable.Load(name)
	return tried
}

// Readable reports whether a repository was last noted as one that the person can read.
func (t *Team) Readable(name string) bool {
	readable, _ := t.readable.Load(name)
	return readable == true
}

// TeamCursorPrefix tells a [Team.Cursor] from Origin's page tokens.
const TeamCursorPrefix = "team."

// Cursor returns a page token for a place in Repositories, and that filter alone.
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
