package credential

import (
	"context"
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/auth/token"
	"origin-mcp/internal/fault"
)

const (
	// appJWTLife is what Origin advises. A minted token lives no longer.
	appJWTLife = 5 * time.Minute
	// clockSlack keeps a JWT from being issued in Origin's future.
	clockSlack = 30 * time.Second

	byteOrderMark = "\uFEFF"
)

// An app signs in to one of its installations.
type app struct {
	id, installation string
	key              crypto.PrivateKey
}

func (a app) obtain(ctx context.Context, issuers Issuers) (Grant, error) {
	now := time.Now()
	unsigned := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{
		"iss": a.id,
		"aud": token.AppAudience,
		"iat": now.Add(-clockSlack).Unix(),
		"exp": now.Add(appJWTLife).Unix(),
	})
	unsigned.Header["kid"] = a.id
	signed, err := unsigned.SignedString(a.key)
	if err != nil {
		return Grant{}, fault.New(fault.Unknown, "cannot sign the app's JWT: %v", err)
	}

	minted, expires, err := issuers.Mint(ctx, signed, a.installation)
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
func readPrivateKey(value string) (crypto.PrivateKey, error) {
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
	return key, nil
}
