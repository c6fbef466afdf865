package credential

import (
	"context"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
)

const (
	// appJWTLife is what Origin advises. A minted token lives no longer.
	appJWTLife = 5 * time.Minute
	// clockSlack keeps a JWT from being issued in Origin's future.
	clockSlack = 30 * time.Second

	byteOrderMark = "\uFEFF"
)

// An App is an Origin App, with the one installation that it signs in to.
type App struct {
	ID, Installation string
	key              ed25519.PrivateKey
}

// Secret returns 32 bytes for one purpose, which every holder of the app's key
// derives alike and nobody else can.
func (a App) Secret(purpose string) []byte {
	secret, _ := hkdf.Key(sha256.New, a.key.Seed(), []byte(a.Installation), purpose, sha256.Size) // Only too great a length fails.
	return secret
}

// JWT returns the token with which the app itself calls Origin.
func (a App) JWT() (string, error) {
	now := time.Now()
	unsigned := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{
		"iss": a.ID,
		"aud": token.AppAudience,
		"iat": now.Add(-clockSlack).Unix(),
		"exp": now.Add(appJWTLife).Unix(),
	})
	unsigned.Header["kid"] = a.ID
	signed, err := unsigned.SignedString(a.key)
	if err != nil {
		return "", fault.New(fault.Unknown, "cannot sign the app's JWT: %v", err)
	}
	return signed, nil
}

func (a App) obtain(ctx context.Context, issuers Issuers) (Grant, error) {
	signed, err := a.JWT()
	if err != nil {
		return Grant{}, err
	}
	minted, expires, err := issuers.Mint(ctx, signed, a.Installation)
	if err == nil && !token.WellFormed(minted) {
		err = errors.New("the reply holds no token")
	}
	if err != nil {
		failure := fault.Failure{Code: fault.Unknown}
		if cause, ok := errors.AsType[*fault.Failure](err); ok {
			failure = *cause
		}
		failure.Message = fmt.Sprintf("Origin gave the app no token for the installation in %s: %v", InstallationVariable, err)
		return Grant{}, &failure
	}
	return newGrant(minted, expires), nil
}

// readPrivateKey reads PEM text, or the file that value names. Its errors never
// quote value: what looks like a path may be a mangled key.
func readPrivateKey(value string) (ed25519.PrivateKey, error) {
	if !strings.Contains(value, "-----BEGIN") {
		content, err := os.ReadFile(value)
		if failure, failed := errors.AsType[*fs.PathError](err); failed {
			return nil, fmt.Errorf("is neither PEM text nor the path of a readable file: %w", failure.Err)
		}
		value = string(content)
	}
	// Settings files and CI systems often keep a line break as \n, and a prompt
	// of one line drops it. PEM needs only those around its two markers.
	value = strings.NewReplacer(`\r`, "", `\n`, "\n", "-----BEGIN", "\n-----BEGIN", "-----END", "\n-----END", "KEY-----", "KEY-----\n").Replace(value)
	key, err := jwt.ParseEdPrivateKeyFromPEM([]byte(value))
	if err != nil {
		return nil, errors.New(`is not an Ed25519 private key in PKCS#8 PEM, which begins "-----BEGIN PRIVATE KEY-----"`)
	}
	return key.(ed25519.PrivateKey), nil
}
