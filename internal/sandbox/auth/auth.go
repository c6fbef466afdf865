// Package auth issues the sandbox's credentials and checks them.
package auth

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/subtle"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

// The token types of the spec's x-origin-scopes.
const (
	User         = "user"
	Installation = "installation"
	App          = "app"
)

const (
	installationPrefix = "oit_"
	appAudience        = "origin-apps"
)

// Principal is the bearer of a valid token.
type Principal struct {
	forge.Caller
	// Types are the token types that an operation must all accept: two for an
	// installation user token, else one.
	Types   []string
	Expires time.Time
}

// Is reports whether the token is of just this type.
func (p *Principal) Is(tokenType string) bool { return slices.Equal(p.Types, []string{tokenType}) }

// Token is a credential, as Origin returns one.
type Token struct {
	Token     string    `json:"token"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Issuer holds the keys. They are random, so no credential outlives it.
type Issuer struct {
	// APIKey can be exchanged for tokens of the user given to [NewIssuer].
	APIKey string

	forge    *forge.Forge
	keyOwner *forge.User
	scopes   map[string][]string
	lifetime time.Duration
	secret   []byte
	appKey   ed25519.PrivateKey

	mu     sync.Mutex
	opaque map[string]*Principal
}

// NewIssuer returns an issuer. scopes lists all that each token type can hold,
// and lifetime is that of the tokens that it exchanges or mints.
func NewIssuer(f *forge.Forge, keyOwner *forge.User, scopes map[string][]string, lifetime time.Duration) (*Issuer, error) {
	_, appKey, err := ed25519.GenerateKey(nil)
	return &Issuer{
		APIKey: "crsr_" + rand.Text(), forge: f, keyOwner: keyOwner, scopes: scopes, lifetime: lifetime,
		secret: []byte(rand.Text() + rand.Text()), appKey: appKey, opaque: map[string]*Principal{},
	}, err
}

// AppPrivateKey returns the app's signing key, as PKCS#8 PEM.
func (i *Issuer) AppPrivateKey() (string, error) {
	der, err := x509.MarshalPKCS8PrivateKey(i.appKey)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})), err
}

// Scopes returns all that a token type can hold.
func (i *Issuer) Scopes(tokenType string) []string { return i.scopes[tokenType] }

// Caller returns a user, the installation, or both together, with all of their scopes.
func (i *Issuer) Caller(user *forge.User, installation bool) forge.Caller {
	if installation {
		return forge.Caller{User: user, App: &i.forge.App, Scopes: i.scopes[Installation]}
	}
	return forge.Caller{User: user, Scopes: i.scopes[User]}
}

type claims struct {
	jwt.RegisteredClaims
	Scopes  []string `json:"scopes"`
	RepoIDs []string `json:"repositoryIds,omitempty"`
}

// Issue returns a token for a caller, shaped as Origin's are for that kind of caller.
func (i *Issuer) Issue(c forge.Caller, expires time.Time) (Token, error) {
	// A JWT counts in seconds. Rounding up keeps a short lifetime from being none.
	expires = expires.Add(time.Second - 1).Truncate(time.Second).UTC()
	if c.User != nil && c.App != nil {
		return Token{i.remember(&Principal{c, []string{Installation, User}, expires}), expires}, nil
	}
	prefix, subject := installationPrefix, i.forge.InstallationID
	if c.User != nil {
		prefix, subject = "", c.User.ID
	}
	signed, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims{
		jwt.RegisteredClaims{ID: rand.Text(), Subject: subject, IssuedAt: jwt.NewNumericDate(time.Now()), ExpiresAt: jwt.NewNumericDate(expires)},
		c.Scopes, c.RepoIDs,
	}).SignedString(i.secret)
	return Token{prefix + signed, expires}, err
}

func (i *Issuer) remember(p *Principal) string {
	i.mu.Lock()
	defer i.mu.Unlock()
	maps.DeleteFunc(i.opaque, func(_ string, p *Principal) bool { return time.Now().After(p.Expires) })
	token := rand.Text() + rand.Text()
	i.opaque[token] = p
	return token
}

// AppJWT signs a JWT as the app itself would.
func (i *Issuer) AppJWT(expires time.Time) (string, error) {
	id := i.forge.App.ID
	token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"iss": id, "aud": appAudience, "iat": time.Now().Unix(), "exp": expires.Unix()})
	token.Header["kid"] = id
	return token.SignedString(i.appKey)
}

// Exchange trades the API key for a user token.
func (i *Issuer) Exchange(key string) (Token, error) {
	if subtle.ConstantTimeCompare([]byte(key), []byte(i.APIKey)) != 1 {
		return Token{}, status.Unauthenticated.Errorf("the API key is not valid")
	}
	return i.Issue(i.Caller(i.keyOwner, false), time.Now().Add(i.lifetime))
}

// Check returns the bearer of a token. Its errors never repeat the token.
func (i *Issuer) Check(token string) (*Principal, error) {
	p, err := i.parse(token)
	switch {
	case token == "":
		return nil, status.Unauthenticated.Errorf("a token is required")
	case errors.Is(err, jwt.ErrTokenExpired), err == nil && time.Now().After(p.Expires):
		return nil, status.Unauthenticated.Errorf("the token has expired")
	case err != nil:
		return nil, status.Unauthenticated.Errorf("the token is not valid")
	}
	return p, nil
}

func (i *Issuer) parse(token string) (*Principal, error) {
	i.mu.Lock()
	known := i.opaque[token]
	i.mu.Unlock()
	if known != nil {
		return known, nil
	}
	c, err := verify(token, jwt.SigningMethodEdDSA, i.appPublicKey, jwt.WithAudience(appAudience), jwt.WithIssuer(i.forge.App.ID))
	if err == nil {
		return &Principal{forge.Caller{App: &i.forge.App}, []string{App}, c.ExpiresAt.Time}, nil
	}
	if errors.Is(err, jwt.ErrTokenExpired) {
		return nil, err
	}
	signed, isInstallation := strings.CutPrefix(token, installationPrefix)
	c, err = verify(signed, jwt.SigningMethodHS256, func(*jwt.Token) (any, error) { return i.secret, nil })
	if err != nil {
		return nil, err
	}
	p := &Principal{forge.Caller{User: i.forge.User(c.Subject), Scopes: c.Scopes, RepoIDs: c.RepoIDs}, []string{User}, c.ExpiresAt.Time}
	if isInstallation != (p.User == nil) {
		return nil, jwt.ErrTokenInvalidSubject
	}
	if isInstallation {
		p.App, p.Types = &i.forge.App, []string{Installation}
	}
	return p, nil
}

func (i *Issuer) appPublicKey(token *jwt.Token) (any, error) {
	if token.Header["kid"] != i.forge.App.ID {
		return nil, errors.New("unknown kid")
	}
	return i.appKey.Public(), nil
}

func verify(token string, method jwt.SigningMethod, key jwt.Keyfunc, options ...jwt.ParserOption) (*claims, error) {
	var c claims
	_, err := jwt.ParseWithClaims(token, &c, key, append(options, jwt.WithValidMethods([]string{method.Alg()}), jwt.WithExpirationRequired())...)
	return &c, err
}
