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
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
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
	Team *tool.Team
	// Usable are the tools that are of use to a member.
	Usable catalog.Set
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
func (m *Member) Installation() *Installation { return m.installation.Load() }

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

var errCannotMint = errors.New("the installation lacks the scope " + mintingScope)

// installation returns the app's installation, and the JWT that Origin took for it.
func (ms *members) installation(ctx context.Context) (i Installation, appJWT string, err error) {
	if appJWT, err = ms.config.App.JWT(); err != nil {
		return i, "", err
	}
	i, err = ms.config.Origin.Installation(ctx, appJWT, ms.config.App.Installation)
	if err == nil && !slices.Contains(i.Team.Scopes, mintingScope) {
		err = errCannotMint
	}
	return i, appJWT, err
}

func (ms *members) mint(ctx context.Context, user string, m *Member) (minted string, expires time.Time, err error) {
	// Read anew each time: with a scope that has since been taken away, the mint
	// would be refused just as if the person had left.
	installation, appJWT, err := ms.installation(ctx)
	if err != nil {
		return "", expires, ms.mintFailure(err)
	}
	m.installation.Store(&installation)

	var scopes []string
	if m.ReadOnly {
		scopes = readScopes(installation.Team.Scopes)
	}
	minted, expires, err = ms.config.Origin.MintUserToken(ctx, appJWT, ms.config.App.Installation, user, scopes)
	switch {
	case fault.Is(err, fault.PermissionDenied):
		return "", expires, fault.New(fault.Unauthenticated, "Origin no longer lets the server act for you")
	case err != nil:
		return "", expires, ms.mintFailure(err)
	}
	return minted, expires, nil
}

func (ms *members) mintFailure(err error) error {
	ms.config.Log("minting failed", "reason", err.Error())
	return AppFailure(err)
}

// AppFailure reports the failure of a request that the app made in its own name,
// in such a way that no client takes it for a reason to sign in again.
func AppFailure(err error) error {
	cause, ok := errors.AsType[*fault.Failure](err)
	if !ok {
		cause = &fault.Failure{Message: err.Error()}
	}
	return &fault.Failure{
		Code: fault.Unavailable, Message: "Origin did not serve this server's app: " + cause.Message,
		RequestID: cause.RequestID, RetryAfterSeconds: cause.RetryAfterSeconds,
	}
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
