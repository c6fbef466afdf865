package server_test

import (
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/server"
)

func TestEnvelope(t *testing.T) {
	r := start(t)
	for _, method := range []string{"GET", "DELETE", "PUT", "OPTIONS", "BREW"} {
		r.post("", ":method", method).want(t, 405).wantHeader(t, "Allow", "POST")
	}
	r.post(ping, "Content-Type", "text/plain").want(t, 415)
	r.post(ping, "Content-Type", "").want(t, 415)
	r.post(ping, ":path", "/mcp/").want(t, 200)
	got := r.post(list, "Content-Type", "Application/JSON; charset=utf-8", "Accept", "text/html", "Mcp-Session-Id", "x", "Sec-Fetch-Site", "cross-site")
	got.want(t, 200).wantHeader(t, "Content-Type", "application/json")
	got.wantHeader(t, "Content-Length", strconv.Itoa(len(got.body)))
	got.wantHeader(t, "Mcp-Session-Id", "")
	for _, path := range []string{"/.well-known/oauth-protected-resource/mcp", "/register", "/metrics", "/mcp/other"} {
		r.post("", ":path", path, "Authorization", "").want(t, 404).wantHeader(t, "WWW-Authenticate", "")
	}
	for _, path := range []string{"/healthz", "/readyz"} {
		r.post("", ":method", "GET", ":path", path, "Authorization", "", "Host", "10.0.0.1").want(t, 200)
	}
}

func TestOriginAndHost(t *testing.T) {
	r := start(t, func(s *settings) {
		s.AllowOrigin, s.AllowHost = []string{"https://App.example.com:443/"}, []string{"MCP.example.com"}
	})
	const page = "https://app.example.com"
	r.post(ping, "Host", "rebound.example", "Origin", "http://rebound.example").want(t, 403, "--allow-host")
	r.post(ping, "Host", "mcp.example.com", "Origin", "http://mcp.example.com").want(t, 403, "--allow-origin")
	for _, origin := range []string{"null", "http://localhost:1", page + ".other.example", "http://app.example.com"} {
		r.post(ping, "Origin", origin).want(t, 403).wantHeader(t, "Access-Control-Allow-Origin", "")
		r.post("", ":method", "OPTIONS", "Origin", origin).want(t, 403)
	}
	equal(t, "token checks", r.origin.count("rate_limit"), 0)

	for _, host := range []string{"localhost:1", "[::1]:1", "mcp.example.com:443"} {
		r.post(ping, "Host", host).want(t, 200)
	}
	r.post(ping, "Host", "localhost:1", "Origin", "http://localhost:1").want(t, 200)
	r.post(ping, "Origin", page, "Authorization", "").want(t, 401).wantHeader(t, "Access-Control-Allow-Origin", page)
	preflight := r.post("", ":method", "OPTIONS", "Origin", page, "Authorization", "", "Access-Control-Request-Headers", "authorization,mcp-method")
	preflight.want(t, 204).wantHeader(t, "Access-Control-Allow-Headers", "authorization,mcp-method")
	preflight.wantHeader(t, "Access-Control-Allow-Origin", page)
}

func TestHeadersOnlyNarrow(t *testing.T) {
	r := start(t, func(s *settings) { s.ExcludeTools = []string{"panic"} })
	for want, ways := range map[string][][]string{
		"read write write_then_read hold": {nil, {"x-mcp-readonly", "false"}, {"X-MCP-Toolsets", "all"}},
		"read hold":                       {{":path", "/mcp/readonly"}, {"x-mcp-readonly", "TRUE"}, {":path", "/mcp/readonly", "x-mcp-readonly", "false"}},
		"read":                            {{"X-MCP-Tools", "read, picture,panic"}, {"X-MCP-Exclude-Tools", "write,write_then_read,hold"}},
		"":                                {{"X-MCP-Toolsets", "art"}},
	} {
		for _, headers := range ways {
			equal(t, strings.Join(headers, " "), listed(t, r.post(list, headers...).want(t, 200).body), want)
			for _, name := range []string{"write", "picture", "panic"} {
				allowed := strings.Contains(want, name)
				equal(t, name+" refused", strings.Contains(r.post(call(name), headers...).body, "-32602"), !allowed)
			}
		}
	}
	equal(t, "writes", r.origin.count("write"), 3)
	r.post(call("write"), ":path", "/mcp/readonly").want(t, 200, "read-only")
	r.post(call("write"), "x-mcp-readonly", "yes please").want(t, 400, `"id":1`, "true or false")
	r.post(call("write"), "X-MCP-Tools", " ,").want(t, 400, "header is empty")
	r.post(list, "X-MCP-Toolsets", "arts").want(t, 400, `did you mean \"art\"`)
	r.post(list, "X-MCP-Exclude-Tools", "writ\xff").want(t, 400, `did you mean \"write\"`)

	twice := r.request(call("write"), "x-mcp-readonly", "false")
	twice.Header.Add("x-mcp-readonly", "true")
	r.do(twice).want(t, 200, "read-only")
}

func signed(claims jwt.MapClaims) string {
	token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("key"))
	return token
}

func TestListFollowsTheToken(t *testing.T) {
	r := start(t, func(s *settings) { s.Tools = []string{"read", "write"} })
	for token, want := range map[string]string{
		"opaque": "read write",
		"oit_x":  "read",
		signed(jwt.MapClaims{"aud": "origin-apps"}):                                     "read",
		signed(jwt.MapClaims{"scopes": []string{"repository:labels:write"}}):            "write",
		"oit_" + signed(jwt.MapClaims{"scopes": []string{"repository:contents:write"}}): "read",
	} {
		equal(t, token, listed(t, r.post(list, as(token)...).body), want)
	}
}

func TestFailureResults(t *testing.T) {
	r := start(t, func(s *settings) { s.Repos, s.Timeout = []string{"acme/web"}, 2*time.Second })
	const web = `{"owner":"acme","name":"web"}`
	r.origin.on("read", func(w http.ResponseWriter, request *http.Request) {
		for name, value := range map[string]string{"Retry-After": "13", "X-RateLimit-Limit": "600", "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "99"} {
			w.Header().Set(name, value)
		}
		refuse(http.StatusTooManyRequests, fault.ResourceExhausted)(w, request)
	})
	r.post(callWith(1, "read", web)).want(t, 200, `"result":{"isError":true,`+
		`"content":[{"type":"text","text":"no; retry in 13 seconds (request ID: origin-7)"}],`+
		`"structuredContent":{"data":{"category":"quota_exceeded","message":"no; retry in 13 seconds","requestId":"origin-7",`+
		`"retryAfterSeconds":13,"rateLimit":{"limit":"600","remaining":"0","reset":"99"}}}}`)

	r.post(callWith(1, "write", `{"owner":"acme","name":"other"}`)).want(t, 200, `"category":"forbidden"`, "--repos")
	timedOut := r.post(callWith(1, "hold", web)).want(t, 200, `"category":"upstream_failure"`, "--timeout")
	contains(t, timedOut.body, `"requestId":"`+r.log.await(t, `"tool":"hold"`)["request_id"].(string)+`"}}`)
}

func TestTraceparent(t *testing.T) {
	r := start(t)
	const outer, inner = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01", "00-11111111111111111111111111111111-2222222222222222-00"
	for _, c := range [][3]string{
		{outer, "", outer},
		{outer, inner, inner},
		{outer, `x\r\nInjected: 1`, outer},
		{strings.ToUpper(outer), "", ""},
		{"ff" + outer[2:], "", ""},
		{strings.ReplaceAll(inner, "1", "0"), "", ""},
		{strings.Replace(outer, "dd", "zz", 1), "", ""},
	} {
		r.post(callWith(1, "read", `{},"_meta":{"traceparent":"`+c[1]+`"}`), "traceparent", c[0]).want(t, 200, `"traceparent":"`+c[2]+`"`)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, adjust := range map[string]func(*server.Config){
		"--origin-url":         func(c *server.Config) { c.OriginURL = "http://origin.example" },
		"--auth-url":           func(c *server.Config) { c.AuthURL = "http://auth.example" },
		"--repos":              func(c *server.Config) { c.Repos = []string{"acme"} },
		"--allow-origin":       func(c *server.Config) { c.AllowOrigin = []string{"*"} },
		"--allow-host":         func(c *server.Config) { c.AllowHost = []string{"https://mcp.example.com/"} },
		"--timeout":            func(c *server.Config) { c.Timeout = 0 },
		"--max-calls":          func(c *server.Config) { c.MaxCalls = 0 },
		`did you mean "write"`: func(c *server.Config) { c.ExcludeTools = []string{"wirte"} },
		"is not a scope":       func(c *server.Config) { c.Scopes = []string{"contents:read"} },
		"no tool is left":      func(c *server.Config) { c.Tools, c.ReadOnly = []string{"write"}, true },
	} {
		config := server.Defaults()
		config.OriginURL, config.Catalog = "http://127.0.0.1:1", testTools()
		adjust(&config)
		if _, err := server.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %s", err, want)
		}
	}
}

func TestKeysGoOnlyWhereTheUserChose(t *testing.T) {
	for flags, want := range map[server.OriginFlags]string{
		server.Defaults().OriginFlags:                                  "https://api2.cursor.sh",
		{OriginURL: "https://API.cursor.com:443/"}:                     "https://api2.cursor.sh",
		{OriginURL: "https://api.cursor.com.example"}:                  "https://api.cursor.com.example",
		{OriginURL: "https://a.example", AuthURL: "https://b.example"}: "https://b.example",
	} {
		equal(t, flags.OriginURL, flags.ExchangeURL(), want)
	}
}
