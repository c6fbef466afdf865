package oauth

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/auth/token"
	"origin-mcp/internal/fault"
)

const (
	mintingScope = "namespace:user_tokens:write"
	// metadataScope comes with every installation.
	metadataScope = "repository:metadata:read"
)

// Origin is what sign-in asks of Origin, as the app. Errors are *fault.Failure.
type Origin interface {
	Installation(ctx context.Context, appJWT, installationID string) (Installation, error)
	// MintUserToken narrows the token to the scopes, unless there are none.
	MintUserToken(ctx context.Context, appJWT, installationID, userID string, scopes []string) (token string, expires time.Time, err error)
}

// An Installation is where the app is installed, and what it may do there.
type Installation struct {
	Namespace, NamespaceType string
	Scopes                   []string
}

// A Member is the source of one person's Origin tokens, at one level of access.
// All of that person's clients share it.
type Member struct {
	*credential.Source
	// Hash stands for the person, at either level.
	Hash     token.Hash
	ReadOnly bool

	installation atomic.Pointer[Installation]
}

// Installation returns it as it was when the member's token was minted.
func (m *Member) Installation() Installation { return *m.installation.Load() }

type memberKey struct {
	user     string
	readOnly bool
}

// members keeps those who have called lately.
type members struct {
	config Config
	cache  *lru.Cache[memberKey, *Member]
}

func newMembers(config Config) *members {
	cache, _ := lru.New[memberKey, *Member](max(config.MaxMembers, 1)) // Only a size below 1 fails.
	return &members{config, cache}
}

// admit returns a member who has a token. The error is fault.Unauthenticated if
// Origin refuses the person one, and otherwise says that the server is at fault.
func (ms *members) admit(ctx context.Context, user string, readOnly bool) (*Member, error) {
	key := memberKey{user, readOnly}
	m, ok := ms.cache.Get(key)
	if !ok {
		m = ms.newMember(key)
		if first, raced, _ := ms.cache.PeekOrAdd(key, m); raced {
			m = first
		}
	}
	_, err := m.Token(ctx)
	return m, err
}

func (ms *members) newMember(key memberKey) *Member {
	m := &Member{Hash: token.HashOf(key.user), ReadOnly: key.readOnly}
	m.Source = credential.Minted(m.Hash.Fingerprint(), ms.config.Timeout, func(ctx context.Context) (string, time.Time, error) {
		return ms.mint(ctx, key.user, m)
	})
	return m
}

func (ms *members) mint(ctx context.Context, user string, m *Member) (minted string, expires time.Time, err error) {
	app, origin := ms.config.App, ms.config.Origin
	appJWT, err := app.JWT()
	if err != nil {
		return "", expires, err
	}
	// Read anew each time: with a scope that has since been taken away, the mint
	// would be refused just as if the person had left.
	installation, err := origin.Installation(ctx, appJWT, app.Installation)
	if err == nil && !slices.Contains(installation.Scopes, mintingScope) {
		err = errors.New("it lacks the scope " + mintingScope)
	}
	if err != nil {
		return "", expires, ms.appFailure(err)
	}
	m.installation.Store(&installation)

	var scopes []string
	if m.ReadOnly {
		scopes = readScopes(installation.Scopes)
	}
	minted, expires, err = origin.MintUserToken(ctx, appJWT, app.Installation, user, scopes)
	switch {
	case fault.Is(err, fault.PermissionDenied):
		return "", expires, fault.New(fault.Unauthenticated, "Origin no longer lets the server act for you")
	case err != nil:
		return "", expires, ms.appFailure(err)
	}
	return minted, expires, nil
}

// appFailure reports what is wrong with the app or with Origin, in such a way
// that no client takes it for a reason to sign in again.
func (ms *members) appFailure(err error) error {
	ms.config.Log("minting failed", "reason", err.Error())
	failure := &fault.Failure{Code: fault.Unavailable, Message: "Origin gave the server's app no token for its installation: " + err.Error()}
	if cause, ok := errors.AsType[*fault.Failure](err); ok {
		failure.RequestID, failure.RetryAfterSeconds = cause.RequestID, cause.RetryAfterSeconds
	}
	return failure
}

// readScopes returns the reading that the scopes allow, as far as it can be given
// to a person. It is never empty, which Origin would take to mean everything.
func readScopes(held []string) []string {
	reads := []string{metadataScope}
	for _, scope := range held {
		delegable := scope != mintingScope && (strings.HasPrefix(scope, "repository:") || strings.HasPrefix(scope, "namespace:"))
		read := scope
		if subject, writes := strings.CutSuffix(scope, ":write"); writes {
			read = subject + ":read"
		}
		if delegable && strings.HasSuffix(read, ":read") && !slices.Contains(reads, read) {
			reads = append(reads, read)
		}
	}
	return reads
}
