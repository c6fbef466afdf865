package oauth_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/fault"
)

func TestCodeNeedsAllItsProofs(t *testing.T) {
	each(t, map[string][]string{
		"wrong verifier":   {"invalid_grant", "code_verifier", verifier + "x"},
		"no verifier":      {"invalid_grant", "code_verifier", ""},
		"wrong redirect":   {"invalid_grant", "redirect_uri", "http://127.0.0.1:7778/callback"},
		"another client":   {"invalid_grant", "client_id", "https://client.example/c.json"},
		"no client":        {"invalid_request", "client_id", ""},
		"another server":   {"invalid_target", "resource", "https://other.example/mcp"},
		"another endpoint": {"invalid_target", "resource", publicURL + "/mcp/readonly"},
		"forged code":      {"invalid_grant", "code", "omcp_code_AAAA"},
		"another grant":    {"unsupported_grant_type", "grant_type", "client_credentials"},
	}, func(w *world, c []string) {
		f := w.flow()
		code := f.code()
		equal(w.T, "error", f.redeem(code, c[1:]...).want(400).field("error"), c[0])
		f.redeem(code, "resource", "https://MCP.example:443/mcp/").want(200)
	})
}

func TestClientIDAsAUserName(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		_, refresh := f.signIn()
		request := httptest.NewRequest(http.MethodPost, "/oauth/token", strings.NewReader("grant_type=refresh_token&refresh_token="+refresh))
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		request.SetBasicAuth(f.query.Get("client_id"), "")
		got := reply{httptest.NewRecorder(), w.T}
		w.echo.ServeHTTP(got, request)
		got.want(200)
	})
}

func TestReplayedCodeEndsTheGrant(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		code := f.code()
		access, refresh := f.redeem(code).tokens()
		for range 2 {
			f.redeem(code).want(400, "invalid_grant")
		}
		equal(t, "access", w.use(access, "/mcp"), "refused")
		f.refresh(refresh).want(400, "invalid_grant")
	})
}

func TestLifetimes(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		code := f.code()
		time.Sleep(2 * time.Minute)
		f.redeem(code).want(400, "invalid_grant")

		access, refresh := f.signIn()
		time.Sleep(59 * time.Minute)
		equal(t, "within the hour", w.use(access, "/mcp"), fullToken)
		time.Sleep(time.Minute)
		equal(t, "after it", w.use(access, "/mcp"), "refused")
		for range 2 {
			time.Sleep(29 * 24 * time.Hour)
			_, refresh = f.refresh(refresh).tokens()
		}
		time.Sleep(30 * 24 * time.Hour)
		f.refresh(refresh).want(400, "invalid_grant")
	})
}

func TestRefreshTokensRotate(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		_, first := f.signIn()
		raced := make([]string, 16)
		var racers sync.WaitGroup
		for i := range raced {
			racers.Go(func() { raced[i] = f.refresh(first).field("refresh_token") })
		}
		racers.Wait()

		// Whichever answer a client kept is good, long after the race.
		time.Sleep(time.Hour)
		for _, second := range raced {
			f.refresh(second).want(200)
		}
		time.Sleep(59 * time.Second)
		_, third := f.refresh(raced[0]).tokens()
		access, fourth := f.refresh(third).tokens()
		f.refresh(raced[0]).want(200)

		time.Sleep(time.Second)
		equal(t, "before the replay", w.use(access, "/mcp"), fullToken)
		f.refresh(raced[0]).want(400, "invalid_grant", "used twice")
		equal(t, "after it", w.use(access, "/mcp"), "refused")
		f.refresh(fourth).want(400, "invalid_grant")
	})
}

func TestRevocation(t *testing.T) {
	each(t, map[string]int{"access token": 0, "refresh token": 1}, func(w *world, which int) {
		f := w.flow()
		other, _ := w.flow().signIn()
		access, refresh := f.signIn()
		for _, token := range []string{"unknown", []string{access, refresh}[which], access} {
			w.send(http.MethodPost, "/oauth/revoke", url.Values{"token": {token}}.Encode(), nil).want(200)
		}
		equal(w.T, "access", w.use(access, "/mcp"), "refused")
		f.refresh(refresh).want(400, "invalid_grant")
		equal(w.T, "the person's other client", w.use(other, "/mcp"), fullToken)
	})
}

func TestOnlyAnAccessTokenForThisEndpointPasses(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow("resource", publicURL+"/mcp/readonly")
		code := f.code()
		access, refresh := f.redeem(code).tokens()
		equal(t, "its endpoint", w.use(access, "/mcp/readonly/"), readToken)
		equal(t, "another", w.use(access, "/mcp"), "refused")
		for _, other := range []string{code, refresh, strings.Replace(refresh, "refresh", "access", 1), access + "A", readToken, "crsr_key", w.origin.receipt("")} {
			equal(t, other, w.use(other, "/mcp/readonly"), "refused")
		}
		f.refresh(access).want(400, "invalid_grant")
		f.refresh(refresh, "resource", publicURL+"/mcp").want(400, "invalid_target")
		f.refresh(refresh, "client_id", w.flow().query.Get("client_id")).want(400, "another client")

		whole, _ := w.flow("resource", "").signIn()
		equal(t, "with no resource", w.use(whole, "/mcp"), fullToken)
		w.config.PublicURL = "https://other.example"
		w.restart()
		equal(t, "at another server of the same app", w.use(whole, "/mcp"), "refused")
	})
}

func TestReadOnlyNarrowsOriginsToken(t *testing.T) {
	each(t, map[string]func(*world) reply{
		"the person's choice": func(w *world) reply { f := w.flow(); return f.redeem(f.code("access", "read")) },
		"the client's scope":  func(w *world) reply { f := w.flow("scope", "read offline_access"); return f.redeem(f.code()) },
		"no widening later": func(w *world) reply {
			f := w.flow()
			_, refresh := f.signIn("access", "read")
			return f.refresh(refresh, "scope", "read write")
		},
		"narrowing later": func(w *world) reply {
			f := w.flow()
			_, refresh := f.signIn()
			return f.refresh(refresh, "scope", "read")
		},
		"the server's flag": func(w *world) reply {
			w.config.ReadOnly = true
			w.restart()
			f := w.flow()
			equal(w.T, "writing is offered", strings.Contains(f.open().Body.String(), `value="write"`), false)
			return f.redeem(f.code())
		},
	}, func(w *world, signIn func(*world) reply) {
		w.flow().signIn() // The same person has a full token too.
		access, _ := signIn(w).want(200, `"scope":"read"`).tokens()
		equal(w.T, "Origin's token", w.use(access, "/mcp"), readToken)
	})
	inWorld(t, func(w *world) {
		w.origin.scopes = []string{"namespace:user_tokens:write"}
		access, _ := w.flow().signIn("access", "read")
		equal(t, "with nothing to read", w.use(access, "/mcp"), fullToken+"repository:metadata:read")
	})
}

func TestWhoLeavesIsOutAtTheNextMint(t *testing.T) {
	inWorld(t, func(w *world) {
		caller, refresher := w.flow(), w.flow()
		access, _ := caller.signIn()
		_, refresh := refresher.signIn()
		w.origin.left["user_1"] = true
		time.Sleep(4 * time.Minute) // Origin's token is due for renewal, and has not expired.
		equal(t, "a call", w.use(access, "/mcp"), "refused")
		refresher.refresh(refresh).want(400, "invalid_grant")
		caller.callBack(w.origin.receipt(caller.approve())).want(403, "left the team")

		w.origin.left["user_1"] = false
		equal(t, "on rejoining", w.use(access, "/mcp"), "refused")
	})
}

func TestTheAppsTroubleSignsNobodyOut(t *testing.T) {
	each(t, map[string]func(*fakeOrigin){
		"an outage":    func(o *fakeOrigin) { o.mintError = fault.New(fault.Unavailable, "down") },
		"a suspension": func(o *fakeOrigin) { o.mintError = fault.New(fault.Unauthenticated, "suspended") },
		"a lost scope": func(o *fakeOrigin) { o.scopes, o.left = nil, map[string]bool{"user_1": true} },
	}, func(w *world, spoil func(*fakeOrigin)) {
		f, sound := w.flow(), *w.origin
		access, refresh := f.signIn()
		spoil(w.origin)
		time.Sleep(10 * time.Minute)
		equal(w.T, "a call", w.use(access, "/mcp"), "unavailable")
		f.refresh(refresh).want(503, "temporarily_unavailable")
		contains(w.T, w.log.String(), "minting failed")

		*w.origin = sound
		time.Sleep(10 * time.Minute)
		equal(w.T, "afterwards", w.use(access, "/mcp"), fullToken)
		f.refresh(refresh).want(200)
	})
}

func TestRestart(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		access, refresh := f.signIn()
		w.restart()
		equal(t, "with the store", w.use(access, "/mcp"), fullToken)

		w.config.Store = store.NewMemory(10)
		w.restart()
		equal(t, "without it", w.use(access, "/mcp"), "refused")
		f.refresh(refresh).want(400, "invalid_grant")
		access, refresh = f.signIn() // The registration is still good.

		w.config.App = newApp(t)
		w.restart()
		equal(t, "with a new key", w.use(access, "/mcp"), "refused")
		f.refresh(refresh).want(401, "invalid_client")
	})
}
