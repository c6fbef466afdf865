package auth

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/catalog"
)

// proxy is the one address that every caller has behind a reverse proxy.
const proxy = "192.0.2.1:1"

// withLapsedPass returns a Verifier whose pass for "alice" has run out. Origin
// is slow to refuse tokens that start with "bad", and gives the rest *verdict.
func withLapsedPass(t *testing.T, verdict *error) *Verifier {
	tools, err := catalog.New([]tool.Tool{{Name: "read", Toolsets: []string{tool.DefaultToolset}}}, catalog.Selection{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	v, _ := New(Config{
		Catalog: tools, Timeout: 10 * time.Second, MaxTokens: 2, MaxWaiting: 4, MaxWaitingEach: 4,
		Check: func(_ context.Context, token string) error {
			if strings.HasPrefix(token, "bad") {
				time.Sleep(time.Second)
				return fault.New(fault.Unauthenticated, "no")
			}
			return *verdict
		},
	})
	if _, err := v.Verify(t.Context(), "alice", proxy); err != nil {
		t.Fatal(err)
	}
	time.Sleep(passLife + time.Second)
	return v
}

func TestFloodDoesNotLockOutALapsedPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := withLapsedPass(t, new(error))
		for i := range 4 {
			go v.Verify(t.Context(), fmt.Sprint("bad", i), proxy) //nolint:errcheck // They only take up room.
		}
		synctest.Wait()
		if _, err := v.Verify(t.Context(), "newcomer", proxy); !errors.Is(err, limit.ErrServer) {
			t.Errorf("the flood has left room: %v", err)
		}
		if _, err := v.Verify(t.Context(), "alice", proxy); err != nil {
			t.Errorf("alice is locked out: %v", err)
		}
		time.Sleep(time.Minute)
	})
}

func TestLapsedPassEndsOnlyWhenOriginSaysNo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var verdict error
		v := withLapsedPass(t, &verdict)
		verdict = fault.New(fault.Unavailable, "busy")
		if _, err := v.Verify(t.Context(), "alice", proxy); err != nil {
			t.Errorf("alice is locked out: %v", err)
		}
		if _, err := v.Verify(t.Context(), "newcomer", proxy); err == nil {
			t.Error("a token that never passed is let in")
		}
		time.Sleep(retryDelay)
		verdict = fault.New(fault.Unauthenticated, "revoked")
		if _, err := v.Verify(t.Context(), "alice", proxy); err == nil || v.Cached() != 0 {
			t.Errorf("a refused token got %v, and %d passes are kept", err, v.Cached())
		}
	})
}
