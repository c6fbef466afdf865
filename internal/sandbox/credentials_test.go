package sandbox_test

import (
	"crypto/ed25519"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/sandbox"
)

func payload(t *testing.T, token string) jwt.MapClaims {
	claims := jwt.MapClaims{}
	if _, _, err := jwt.NewParser().ParseUnverified(token, claims); err != nil {
		t.Fatal(err)
	}
	return claims
}

func TestTokenKindsAndScopes(t *testing.T) {
	b := demo(t)
	for path, allowed := range map[string]string{
		"/rate_limit": "user installation app installationUser", web: "user installation installationUser",
		"/namespaces": "user", "/app": "app", "/app/installations": "app", "/installation/repos": "installation",
	} {
		for kind, who := range map[string]client{"user": b.user, "installation": b.installation, "app": b.app, "installationUser": b.installationUser} {
			if r := who.get(path); strings.Contains(" "+allowed+" ", " "+kind+" ") {
				r.ok()
			} else {
				r.fails(7, "does not accept")
			}
		}
	}
	for _, bad := range []string{"", "x", b.APIKey, b.Tokens.User + "x", "oit_" + b.Tokens.User, strings.TrimPrefix(b.Tokens.Installation, "oit_")} {
		b.as(bad).get("/rate_limit").fails(16, "token")
	}

	writer := b.scoped(`["repository:pull_requests:write"]`)
	equal(t, "scopes", fmt.Sprint(payload(t, writer.token)["scopes"]), "[repository:metadata:read repository:pull_requests:write]")
	writer.get(web+"/pulls/1").has("author.user.id", authorID, "author.user.email", "")
	writer.get(web+"/pulls?author=author@acme.example").fails(7, "repository:members:read")
	writer.get(web+"/branches").fails(7, "repository:contents:read")
	b.outside(writer.token).post("/sandbox/tokens", `{"scopes":["repository:contents:read"]}`).fails(7, "cannot grant")
	b.outside(b.Tokens.Installation).post("/sandbox/tokens", "").fails(7, "user token")
	b.outside("").post("/sandbox/tokens", "").fails(16, "required")
	b.as(b.outside(b.Tokens.User).post("/sandbox/tokens", `{"lifetime":"-2s"}`).str("token")).get(web).fails(16, "expired")
}

func TestExchangeAndMinting(t *testing.T) {
	t.Parallel()
	b := start(t, sandbox.Config{TokenLifetime: 30 * time.Minute})
	exchanged := b.outside(b.APIKey).post("/auth/exchange_user_api_key", "{}").str("accessToken")
	b.as(exchanged).get("/namespaces").ok()
	claims := payload(t, exchanged)
	equal(t, "minutes", int(claims["exp"].(float64)-claims["iat"].(float64)+30)/60, 30)
	b.outside("crsr_wrong").post("/auth/exchange_user_api_key", "{}").fails(16, "API key")

	key, err := jwt.ParseEdPrivateKeyFromPEM([]byte(b.AppPrivateKey))
	if err != nil {
		t.Fatal(err)
	}
	expires := time.Now().Add(5 * time.Minute).UTC()
	signed := func(key any, audience string) client {
		token := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"iss": b.AppID, "aud": audience, "exp": expires.Unix()})
		token.Header["kid"] = b.AppID
		text, err := token.SignedString(key)
		if err != nil {
			t.Fatal(err)
		}
		return b.as(text)
	}
	signed(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), "origin-apps").get("/app").fails(16, "not valid")
	signed(key, "other").get("/app").fails(16, "not valid")
	app, installation := signed(key, "origin-apps"), "/app/installations/"+b.InstallationID

	minted := app.post(installation+"/access_tokens", `{"scopes":["repository:contents:read"],"repositoryIds":[%q]}`, b.user.get(web).str("id")).
		has("expiresAt", expires.Format(time.RFC3339))
	narrow := b.as(minted.str("token"))
	equal(t, "scopes", fmt.Sprint(payload(t, narrow.token[len("oit_"):])["scopes"]), "[repository:metadata:read repository:contents:read]")
	narrow.get("/installation/repos").has("repositories.#.name", "web", "repoSelectionMode", "selected")
	narrow.get("/repos/acme/icons").fails(5, "repository")
	narrow.get(web+"/pulls").fails(7, "pull_requests:read")
	app.post(installation+"/access_tokens", `{"scopes":["everything"]}`).fails(7, "everything")
	app.post("/app/installations/i_other/access_tokens", "").fails(5, "installation")

	releaser := b.as(app.post(installation+"/user_access_tokens", `{"userEmail":"releaser@acme.example"}`).str("token"))
	releaser.post(web+"/pulls/1/comments", `{"body":"Hi"}`).has("author.user.id", releaserID, "author.user.performedVia.app.id", b.AppID)
	releaser.post(web+"/pulls/2/merge", "").fails(7, "write permission")
	app.post(installation+"/user_access_tokens", `{"userId":%q}`, outsiderID).fails(7, "member")
	app.post(installation+"/user_access_tokens", "").fails(3, "exactly one")
}

func TestRateLimit(t *testing.T) {
	t.Parallel()
	b := start(t, sandbox.Config{RateLimit: 6})
	equal(t, "remaining", b.user.get(web+"/commits/main").ok().header.Get("X-RateLimit-Remaining"), "1")
	b.user.get("/app").fails(7, "")
	b.user.get("/rate_limit").has("resources.core.used", "5")
	b.user.get(web).ok()
	if wait := b.user.get(web).fails(8, "Rate limit").header.Get("Retry-After"); wait == "" {
		t.Error("no Retry-After")
	}
	b.reviewer.get(web).ok()
}

func TestNoRateLimitByDefault(t *testing.T) {
	b := demo(t)
	for range 70 { // 10 points each
		equal(t, "limit", b.user.post("/repos/acme", `{"name":"web"}`).fails(6, "exists").header.Get("X-RateLimit-Limit"), "600")
	}
}
