package oauth_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/auth/store"
)

func TestSignIn(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		toOrigin := f.submit(f.form()).redirected("https://origin.example/confirm?")
		equal(t, "installation", toOrigin.Get("installation_id"), "i_1")
		equal(t, "callback", toOrigin.Get("redirect_uri"), publicURL+"/oauth/callback")
		equal(t, "mints before the receipt", w.origin.mints, 0)

		receipt := w.origin.receipt(toOrigin.Get("state"))
		answer := f.callBack(receipt).redirected(redirectURI + "?")
		equal(t, "state", answer.Get("state"), "a state & more")
		equal(t, "iss", answer.Get("iss"), publicURL)

		issued := f.redeem(answer.Get("code")).want(200, `"token_type":"Bearer"`, `"expires_in":3600`, `"scope":"read write"`)
		equal(t, "caching", issued.Header().Get("Cache-Control"), "no-store")
		access, refresh := issued.tokens()
		equal(t, "Origin's token", w.use(access, "/mcp"), fullToken)
		equal(t, "mints", w.origin.mints, 1)

		contains(t, w.log.String(), "signed in", "user_1", "Test client")
		for _, secret := range []string{receipt, answer.Get("code"), access, refresh, "minted/", "one@acme.example"} {
			equal(t, "the log holds "+secret, strings.Contains(w.log.String(), secret), false)
		}
	})
}

func TestMetadata(t *testing.T) {
	inWorld(t, func(w *world) {
		get := func(path string) reply { return w.send(http.MethodGet, "/.well-known/"+path, "", nil) }
		get("oauth-authorization-server").want(200, `"issuer":"https://mcp.example"`, `"code_challenge_methods_supported":["S256"]`,
			`"token_endpoint_auth_methods_supported":["none"]`, `"client_id_metadata_document_supported":true`,
			`"authorization_response_iss_parameter_supported":true`, `"registration_endpoint":"https://mcp.example/oauth/register"`)
		for path, scopes := range map[string]string{"": `"read","write"`, "/mcp": `"read","write"`, "/mcp/": `"read","write"`, "/mcp/readonly": `"read"`} {
			got := get("oauth-protected-resource"+path).want(200, `"authorization_servers":["https://mcp.example"]`, `"scopes_supported":[`+scopes+`]`)
			equal(t, "resource", got.field("resource"), publicURL+path)
			equal(t, "CORS", got.Header().Get("Access-Control-Allow-Origin"), "*")
		}
		get("oauth-protected-resource/other").want(404)
		w.send(http.MethodOptions, "/oauth/token", "", nil).want(204)
		equal(t, "challenge", w.server.Challenge("/mcp/readonly", true),
			`Bearer resource_metadata="https://mcp.example/.well-known/oauth-protected-resource/mcp/readonly", scope="read", error="invalid_token"`)
	})
}

func TestParsePublicURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://MCP.example:443/": publicURL, "http://localhost:8080": "http://localhost:8080", "https://[::1]:8443": "https://[::1]:8443",
		"http://mcp.example": "", "https://mcp.example/mcp": "", "mcp.example": "", "https://a@mcp.example": "", "https://mcp.example?a": "",
	} {
		got, err := oauth.ParsePublicURL(address)
		equal(t, address, got, want)
		equal(t, address+" is refused", err != nil, want == "")
	}
}

func TestEveryKnownClientsRedirect(t *testing.T) {
	type redirects struct{ registered, used []string }
	cursor := []string{"http://localhost:8787/callback", "https://www.cursor.com/agents/mcp/oauth/callback", "cursor://anysphere.cursor-mcp/oauth/callback"}
	each(t, map[string]redirects{
		"claude.ai":   {registered: []string{"https://claude.ai/api/mcp/auth_callback"}},
		"Claude Code": {[]string{"http://localhost/callback", "http://127.0.0.1/callback"}, []string{"http://localhost:51234/callback", "http://127.0.0.1:51234/callback"}},
		"ChatGPT":     {registered: []string{"https://chatgpt.com/connector_platform_oauth_redirect", "https://chatgpt.com/connector/oauth/abc"}},
		"Codex":       {[]string{"http://127.0.0.1/callback", "http://127.0.0.1/callback/abc"}, []string{"http://127.0.0.1:1455/callback"}},
		"VS Code":     {[]string{"http://127.0.0.1:33418/", "https://vscode.dev/redirect"}, []string{"http://127.0.0.1:50000/", "http://127.0.0.1:33418"}},
		"Cursor":      {registered: cursor},
		"own query":   {registered: []string{"https://app.example/cb?tenant=a%20b"}},
	}, func(w *world, c redirects) {
		const document = "https://client.example/metadata.json"
		metadata := `"token_endpoint_auth_method":"private_key_jwt","grant_types":["authorization_code","urn:ietf:params:oauth:grant-type:device_code"],` +
			`"redirect_uris":["` + strings.Join(c.registered, `","`) + `"]}`
		w.documents[document] = fmt.Sprintf(`{"client_id":%q,%s`, document, metadata)
		registered := w.send(http.MethodPost, "/oauth/register", "{"+metadata, nil).want(201, `"token_endpoint_auth_method":"none"`).field("client_id")
		for _, id := range []string{registered, document} {
			for _, redirect := range append(c.used, c.registered...) {
				access, _ := w.flow("client_id", id, "redirect_uri", redirect).signIn()
				equal(w.T, redirect, w.use(access, "/mcp"), fullToken)
			}
		}
	})
}

func TestNobodyIsSentToAnUnprovenRedirect(t *testing.T) {
	each(t, map[string][]string{
		"another host":      {"redirect_uri", "https://evil.example/callback"},
		"another path":      {"redirect_uri", redirectURI + "/more"},
		"unknown client":    {"client_id", "omcp_client_AAAA"},
		"no client":         {"client_id", ""},
		"document is empty": {"client_id", "https://client.example/none.json"},
	}, func(w *world, changes []string) {
		page := w.flow(changes...).open().want(400, "You are not signed in")
		equal(w.T, "a way on", page.Header().Get("Location") != "" || strings.Contains(page.Body.String(), "href"), false)
	})
}

func TestFaultyRequestsGoBackToTheClient(t *testing.T) {
	each(t, map[string][]string{
		"no PKCE":          {"invalid_request", "code_challenge", ""},
		"plain PKCE":       {"invalid_request", "code_challenge_method", "plain"},
		"implicit":         {"unsupported_response_type", "response_type", "token"},
		"another resource": {"invalid_target", "resource", "https://other.example/mcp"},
		"another path":     {"invalid_target", "resource", publicURL + "/other"},
		"endless state":    {"invalid_request", "state", strings.Repeat("s", 3000)},
	}, func(w *world, c []string) {
		answer := w.flow(c[1:]...).open().redirected(redirectURI)
		equal(w.T, "error", answer.Get("error"), c[0])
		equal(w.T, "iss", answer.Get("iss"), publicURL)

		// A web site gets only a link, or this would be an open redirect.
		site := w.register("Site", "https://site.example/cb").field("client_id")
		w.flow(append(c[1:], "client_id", site, "redirect_uri", "")...).open().want(400, `href="https://site.example/cb?error=`+c[0])
	})
	inWorld(t, func(w *world) {
		f := w.flow()
		f.query.Add("redirect_uri", "https://evil.example/")
		f.open().want(400, "more than once")
	})
}

func TestConsentPage(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow("client_id", w.register("<script>x</script>\u202e\nB", redirectURI).field("client_id"))
		page := f.open().want(200, "127.0.0.1:7777", "a program on this device", "unverified", "Read and write", "Read only")
		contains(t, page.Body.String(), "<bdi>&lt;script&gt;x&lt;/script&gt; B</bdi>")
		contains(t, page.Header().Get("Content-Security-Policy"), "frame-ancestors 'none'", "default-src 'none'")
		equal(t, "framing", page.Header().Get("X-Frame-Options"), "DENY")
		equal(t, "the state's cookie before approval", f.cookies["__Host-origin-mcp-sign-in"], "")
		contains(t, f.submit(f.form()).Header().Get("Set-Cookie"), "__Host-origin-mcp-sign-in=", "; Path=/;", "HttpOnly; Secure; SameSite=Lax")

		const id = "https://client.example/c.json"
		w.documents[id] = `{"client_id":"` + id + `","client_name":"Doc","redirect_uris":["https://site.example/cb"]}`
		w.flow("client_id", id, "redirect_uri", "").open().want(200, "<strong>client.example</strong>", "<strong>site.example</strong>", "Whoever runs the site")
		w.config.Documents = nil
		w.restart()
		w.flow("client_id", id, "redirect_uri", "").open().want(400, "does not know the client")
	})
}

func TestConsentCannotBeForged(t *testing.T) {
	inWorld(t, func(w *world) {
		attacker, victim := w.flow(), w.flow()
		form := attacker.form()
		victim.submit(form).want(400)
		firstTab := victim.form()
		victim.submit(form).want(400)
		victim.submit(with(victim.form(), "request", "omcp_consent_AAAA")).want(400)

		declined := victim.submit(with(firstTab, "decision", "deny")).redirected(redirectURI)
		equal(t, "error", declined.Get("error"), "access_denied")
		equal(t, "state", declined.Get("state"), "a state & more")
		equal(t, "the state's cookie", victim.cookies["__Host-origin-mcp-sign-in"], "")

		time.Sleep(15 * time.Minute)
		attacker.submit(form).want(400, "expired")
	})
}

func TestForgedState(t *testing.T) {
	inWorld(t, func(w *world) {
		// The attacker approves for a client of their own, and has the victim confirm.
		attacker, victim := w.flow(), w.flow()
		receipt := w.origin.receipt(attacker.approve())
		victim.callBack(receipt).want(400, "not started in this browser")
		victim.approve()
		victim.callBack(receipt).want(400, "another sign-in")
		victim.callBack(w.origin.receipt("")).want(400, "another sign-in")

		// A form that was never approved is no cookie.
		f := w.flow()
		f.cookies["__Host-origin-mcp-sign-in"] = strings.Replace(f.form().Get("request"), "consent", "signin", 1)
		f.callBack(w.origin.receipt(f.cookies["__Host-origin-mcp-browser"])).want(400)
		equal(t, "mints", w.origin.mints, 0)
	})
}

func TestReceiptAndStateAreUsedOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		f, sameID := w.flow(), func(r *receipt) { r.claims["jti"] = "one" }
		state := f.approve()
		stolen, first := maps.Clone(f.cookies), w.origin.receipt(state, sameID)
		f.callBack(first).redirected(redirectURI)
		f.callBack(first).want(400, "already finished")

		w.restart()
		f.cookies = stolen
		f.callBack(first).want(400, "already been used")
		f.callBack(w.origin.receipt(state)).want(400, "already been used")
		f.callBack(w.origin.receipt(f.approve(), sameID)).want(400, "already been used")
	})
}

func TestRegistration(t *testing.T) {
	inWorld(t, func(w *world) {
		w.register("None").want(400, "invalid_redirect_uri")
		w.register("Script", redirectURI, "javascript:alert(1)").want(400, "invalid_redirect_uri", "redirect_uris[1]")
		long := "https://site.example/" + strings.Repeat("x", 480)
		w.register("Long", long, long, long, long).want(400, "too long")
		w.register(strings.Repeat("x", 16<<10), redirectURI).want(400, "16 KiB")
		w.send(http.MethodPost, "/oauth/register", "[]", nil).want(400, "invalid_client_metadata")
	})
}

func TestStrangersStoreNothingAndAreLimited(t *testing.T) {
	inWorld(t, func(w *world) {
		w.config.Store = store.NewMemory(4) // One sign-in's receipt, state and grant, and its person's list.
		w.restart()
		for range 50 {
			w.flow().approve()
		}
		f := w.flow()
		access, refresh := f.signIn()

		for range 200 {
			w.register("Flood", redirectURI)
		}
		for _, target := range []string{"GET /oauth/authorize", "POST /oauth/authorize", "GET /oauth/callback", "POST /oauth/register", "POST /oauth/token", "POST /oauth/revoke"} {
			method, path, _ := strings.Cut(target, " ")
			equal(t, "Retry-After of "+target, w.send(method, path, "token=bad", nil).want(429).Header().Get("Retry-After"), "1")
		}
		equal(t, "a call from the same address", w.use(access, "/mcp"), fullToken)
		f.refresh(refresh).want(200)
		time.Sleep(time.Second)
		w.register("Later", redirectURI).want(201)
	})
}

func TestOnePersonCannotFillTheStore(t *testing.T) {
	inWorld(t, func(w *world) {
		w.config.Store = store.NewMemory(320)
		w.restart()
		idle, busy, flood := w.flow(), w.flow(), w.flow()
		_, idleToken := idle.signIn()
		_, busyToken := busy.signIn()
		for range 250 {
			time.Sleep(10 * time.Second)
			flood.signIn()
			_, busyToken = busy.refresh(busyToken).tokens()
		}
		idle.refresh(idleToken).want(400, "invalid_grant")

		other := w.flow()
		receipt := w.origin.receipt(other.approve(), func(r *receipt) { r.claims["sub"] = "user_2" })
		other.redeem(other.callBack(receipt).redirected(redirectURI).Get("code")).want(200)
	})
}

func TestOnePersonsSignInsAreLimited(t *testing.T) {
	inWorld(t, func(w *world) {
		f := w.flow()
		for range 100 {
			f.code()
			time.Sleep(75 * time.Millisecond) // The address stays within its own limit.
		}
		state := f.approve()
		f.callBack(w.origin.receipt(state)).want(429)
		f.callBack(w.origin.receipt(state, func(r *receipt) { r.claims["sub"] = "user_2" })).redirected(redirectURI)
	})
}
