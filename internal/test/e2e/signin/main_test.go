// Package signin tests `serve --public-url` through the built programs, with the
// official Go client.
package signin

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"origin-mcp/internal/test/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const (
	author   = "author@acme.example"
	reviewer = "reviewer@acme.example"
	// publicURL has a name in httptest's certificate. Nothing looks it up.
	publicURL = "https://mcp.example.com"
	// redirectURI is never requested.
	redirectURI = "http://127.0.0.1/callback"
)

// A site is replicas behind a balancer with TLS, which gives them requests in turn.
type site struct {
	// web takes requests for publicURL to the balancer.
	web      *http.Client
	options  harness.Options
	replicas []*harness.Server
	// alwaysRefresh has clients told that a new token is about to expire, so that
	// they refresh before each request though no token ever does.
	alwaysRefresh atomic.Bool
}

// newTransport stands in for net/http's default one, whose connections any
// parallel test's httptest server closes when it ends.
func newTransport() *http.Transport { return &http.Transport{DisableKeepAlives: true} }

func appVariables(sandbox *harness.Sandbox) []string {
	return []string{"ORIGIN_APP_ID=" + sandbox.AppID, "ORIGIN_INSTALLATION_ID=" + sandbox.InstallationID, "ORIGIN_APP_PRIVATE_KEY=" + sandbox.AppPrivateKey}
}

func startSite(t *testing.T, sandbox *harness.Sandbox, replicas int, flags ...string) *site {
	s := new(site)
	s.options = harness.Options{Origin: sandbox.URL, Env: appVariables(sandbox), Flags: append(flags, "--public-url", publicURL)}
	for range replicas {
		s.replicas = append(s.replicas, harness.Serve(t, s.options))
	}
	var turn atomic.Int64
	balancer := httptest.NewTLSServer(&httputil.ReverseProxy{
		Transport: newTransport(),
		Director: func(r *http.Request) {
			r.URL.Scheme, r.URL.Host = "http", s.replicas[int(turn.Add(1))%len(s.replicas)].Address
			// net/http closes a request's body once the reply begins. A proxy still
			// reading it then drops its connection, and the rest of the reply.
			if r.Body != nil {
				body, _ := io.ReadAll(r.Body) // A cut body fails its own request.
				r.Body = io.NopCloser(bytes.NewReader(body))
			}
		},
		ModifyResponse: func(reply *http.Response) error {
			if !s.alwaysRefresh.Load() || reply.Request.URL.Path != "/oauth/token" {
				return nil
			}
			defer reply.Body.Close()
			body, err := io.ReadAll(reply.Body)
			reply.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte(`"expires_in":3600`), []byte(`"expires_in":   1`), 1)))
			return err
		},
	})
	t.Cleanup(balancer.Close)
	s.web = balancer.Client()
	s.web.Transport.(*http.Transport).DialContext = func(_ context.Context, _, address string) (net.Conn, error) {
		if "http://"+address != sandbox.URL {
			address = balancer.Listener.Addr().String()
		}
		return net.Dial("tcp", address)
	}
	return s
}

// A person uses one client, which knows only the server's URL.
type person struct {
	*harness.Client
	handler *auth.AuthorizationCodeHandler
	// prompts counts the times that they were sent to the browser.
	prompts atomic.Int32
}

func (s *site) signIn(t *testing.T, email, access string) *person {
	t.Helper()
	return signIn(t, s.web, publicURL+"/mcp", email, access)
}

func signIn(t *testing.T, web *http.Client, endpoint, email, access string) *person {
	t.Helper()
	p := new(person)
	var err error
	p.handler, err = auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		Client: web,
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go SDK", RedirectURIs: []string{redirectURI}},
		},
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			p.prompts.Add(1)
			return approve(*web, args.URL, email, access)
		},
	})
	harness.Must(t, err)
	sdk := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil)
	session, err := sdk.Connect(context.WithoutCancel(t.Context()), &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: web, OAuthHandler: p.handler, MaxRetries: -1}, nil)
	harness.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	p.Client = &harness.Client{Session: session}
	return p
}

func (p *person) token(t *testing.T) *oauth2.Token {
	t.Helper()
	source, err := p.handler.TokenSource(t.Context())
	harness.Must(t, err)
	token, err := source.Token()
	harness.Must(t, err)
	return token
}

var hiddenField = regexp.MustCompile(`name="request" value="([^"]+)"`)

// approve fills in our page and then Origin's, as a browser would.
func approve(browser http.Client, address, email, access string) (*auth.AuthorizationResult, error) {
	browser.Jar, _ = cookiejar.New(nil)
	browser.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
		if strings.HasPrefix(next.URL.String(), redirectURI) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	_, page := visit(browser.Get(address))
	form := hiddenField.FindStringSubmatch(page)
	if form == nil {
		return nil, fmt.Errorf("no consent form: %s", page)
	}
	atOrigin, _ := visit(browser.PostForm(address, url.Values{"request": {form[1]}, "decision": {"approve"}, "access": {access}}))
	back, page := visit(browser.PostForm(atOrigin.String(), url.Values{"user": {email}}))
	if answer := back.Query(); answer.Has("code") {
		return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, nil
	}
	return nil, fmt.Errorf("no code at %s: %s", back, page)
}

// visit returns where a browser has come to, and what it shows.
func visit(response *http.Response, err error) (at *url.URL, page string) {
	if err != nil {
		return new(url.URL), err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	next, _ := response.Location()
	return cmp.Or(next, response.Request.URL), string(text)
}

// send returns a reply as text: its status, its challenge and its body.
func send(t *testing.T, web *http.Client, method, address, token, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	harness.Must(t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if strings.HasPrefix(body, "{") {
		request.Header.Set("Content-Type", "application/json")
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := web.Do(request)
	harness.Must(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	harness.Must(t, err)
	return fmt.Sprintf("HTTP %d %s\n%s", response.StatusCode, response.Header.Get("WWW-Authenticate"), text)
}

// ping asks each replica.
func (s *site) ping(t *testing.T, token string, want ...string) {
	t.Helper()
	for range s.replicas {
		contains(t, send(t, s.web, http.MethodPost, publicURL+"/mcp", token, `{"jsonrpc":"2.0","id":1,"method":"ping"}`), want...)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.1000s", part, text)
		}
	}
}
