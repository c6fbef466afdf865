// Package token reads what a credential says about itself. It verifies nothing:
// only Origin can, so what is read here never grants anything.
package token

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

// AppAudience is the audience of an app's JWT.
const AppAudience = "origin-apps"

const (
	installationPrefix = "oit_"
	// jwtPrefix is the start of a JWT's header, in base64.
	jwtPrefix = "eyJ"
)

// A Kind is a kind of credential, as the spec's tokenTypes names it.
type Kind string

// The kinds that a token's look tells apart.
const (
	User         Kind = "user"
	Installation Kind = "installation"
	App          Kind = "app"
)

// Info is what a token's look tells.
type Info struct {
	// Kind is empty if there is no token to look at.
	Kind Kind
	// Scopes is empty, and Expires zero, if the token does not say.
	Scopes  []string
	Expires time.Time
}

// Inspect reads a bearer token. One of no known form is left unread, and taken
// to act for a user: an installation user token is opaque, whatever it holds.
func Inspect(token string) Info {
	rest, installation := strings.CutPrefix(token, installationPrefix)
	claims := jwt.MapClaims{}
	if strings.HasPrefix(rest, jwtPrefix) {
		_, _, _ = jwt.NewParser().ParseUnverified(rest, claims) // A malformed one has no claims.
	}

	info := Info{Kind: User}
	if audience, _ := claims.GetAudience(); installation {
		info.Kind = Installation
	} else if slices.Contains(audience, AppAudience) {
		info.Kind = App
	}
	if expires, _ := claims.GetExpirationTime(); expires != nil {
		info.Expires = expires.Time
	}
	scopes, _ := claims["scopes"].([]any)
	for _, scope := range scopes {
		if name, ok := scope.(string); ok {
			info.Scopes = append(info.Scopes, name)
		}
	}
	return info
}

// IsAPIKey reports whether secret must be exchanged for a token before use.
func IsAPIKey(secret string) bool {
	return strings.HasPrefix(secret, "crsr_") || strings.HasPrefix(secret, "key_")
}

// WellFormed reports whether secret can travel as a bearer token.
func WellFormed(secret string) bool {
	for i := range len(secret) {
		if secret[i] <= ' ' || secret[i] > '~' {
			return false
		}
	}
	return secret != ""
}

// A Hash stands for a secret wherever it must be recognised but not kept.
type Hash [sha256.Size]byte

// HashOf returns the secret's SHA-256.
func HashOf(secret string) Hash {
	var room [2048]byte // Spares each request an allocation the size of a JWT.
	return sha256.Sum256(append(room[:0], secret...))
}

// Fingerprint returns enough of the hash to tell callers apart in a log.
func (h Hash) Fingerprint() string { return hex.EncodeToString(h[:8]) }
