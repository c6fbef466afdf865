package server_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"testing"

	"origin-mcp/internal/fault"
)

func TestAuthenticationStatuses(t *testing.T) {
	r := start(t)
	for _, header := range []string{"", "naked-secret", "Basic naked-secret", "Bearer", "Bearer naked-secret two", "Bearer bad-naked-secret", "Bearer crsr_bad-naked-secret"} {
		got := r.post(ping, "Authorization", header).want(t, 401)
		got.wantHeader(t, "WWW-Authenticate", `Bearer realm="mcp"`)
		equal(t, "the secret shows", strings.Contains(got.body+r.log.String(), "naked-secret"), false)
	}
	r.origin.on("rate_limit", refuse(http.StatusForbidden, fault.PermissionDenied))
	r.post(ping).want(t, 403)
	r.origin.on("rate_limit", http.NotFound)
	r.post(ping).want(t, 503).wantHeader(t, "Retry-After", "1")
	r.origin.on("rate_limit", nil)
	r.post(ping, "Authorization", "bearer  alice").want(t, 200)
}

func TestOneCheckForManyCallers(t *testing.T) {
	r := start(t)
	r.origin.on("rate_limit", r.origin.hold)
	// The caller that starts the check leaves before it ends.
	ctx, leave := context.WithCancel(t.Context())
	go func() { await(t, r.origin.held, 1); leave() }()
	if response, err := r.client.Do(r.request(ping).WithContext(ctx)); err == nil {
		response.Body.Close()
		t.Fatal("answered before the check")
	}
	var callers sync.WaitGroup
	sent := make(chan struct{}, 100)
	traced := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{WroteRequest: func(httptrace.WroteRequestInfo) { sent <- struct{}{} }})
	for range 100 {
		callers.Go(func() { r.do(r.request(ping).WithContext(traced)).want(t, 200) })
	}
	await(t, sent, 100)
	r.origin.release()
	callers.Wait()
	r.post(call("read")).want(t, 200, "alice")
	equal(t, "checks", r.origin.count("rate_limit"), 1)
}

func TestExpiredTokenIsChallengedUnlessSomethingWasWritten(t *testing.T) {
	r := start(t)
	r.origin.refuseToken("alice")
	r.post(call("read")).want(t, 401, `"id":1`, "origin-7").wantHeader(t, "WWW-Authenticate", `Bearer realm="mcp"`)
	r.post("["+call("read")+","+call("write")+"]").want(t, 401)
	equal(t, "writes in a request that the client will resend", r.origin.count("write"), 0)

	r.post(call("write_then_read")).want(t, 200, `"category":"forbidden"`, "had been written")
	r.post("["+call("write")+","+call("read")+"]").want(t, 200, `"token":"alice"`, `"category":"forbidden"`)
	equal(t, "writes", r.origin.count("write"), 2)
	equal(t, "checks, as each refusal evicts", r.origin.count("rate_limit"), 4)
	r.post(call("read"), as("fresh")...).want(t, 200, `"token":"fresh"`)
}

func TestAPIKeyIsExchangedForItsCallerAlone(t *testing.T) {
	r := start(t)
	for range 2 {
		r.post(call("read"), as("crsr_a")...).want(t, 200, `"token":"traded-1-for-a"`)
		r.post(call("read"), as("key_b")...).want(t, 200, `"token":"traded-2-for-key_b"`)
	}
	r.origin.refuseToken("traded-1-for-a")
	r.post(call("read"), as("crsr_a")...).want(t, 200, `"token":"traded-3-for-a"`)

	r.origin.on("exchange_user_api_key", http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP)
	r.post(ping, as("crsr_c")...).want(t, 503, "HTTP 307")
	equal(t, "redirects followed", r.origin.count("elsewhere"), 0)
}

func TestTokenCacheIsBoundedAndHoldsOnlyGoodTokens(t *testing.T) {
	r := start(t, func(s *settings) { s.MaxTokens = 2 })
	checks := func(status int, tokens ...string) int {
		before := r.origin.count("rate_limit")
		for _, token := range tokens {
			r.post(ping, as(token)...).want(t, status)
		}
		return r.origin.count("rate_limit") - before
	}
	equal(t, "two new tokens", checks(200, "a", "b", "a", "b"), 2)
	checks(401, "bad1", "bad2", "bad3")
	equal(t, "after bad ones", checks(200, "a", "b"), 0)
	equal(t, "a third evicts the oldest", checks(200, "c", "b", "a"), 2)
}

func TestFloodOfNewTokensLeavesKnownOnesAlone(t *testing.T) {
	r := start(t, func(s *settings) { s.MaxCalls, s.MaxCallsPerToken = 4, 4 })
	r.post(ping).want(t, 200)
	r.origin.on("rate_limit", r.origin.hold)
	var flood sync.WaitGroup
	for i := range 4 {
		flood.Go(func() { r.post(ping, as(fmt.Sprint("new", i))...) })
	}
	await(t, r.origin.held, 4)
	r.post(ping, as("one-more")...).want(t, 503, "new tokens").wantHeader(t, "Retry-After", "1")
	r.post(call("read")).want(t, 200, "alice")
	r.origin.release()
	flood.Wait()
}
