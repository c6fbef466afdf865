package oauth_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/labstack/echo/v4"
	"golang.org/x/oauth2"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/auth/oauth"
	"origin-mcp/internal/auth/oauth/client"
	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
)

// No host here is ever dialled: every transport is a function.
const (
	publicURL   = "https://mcp.example"
	issuer      = "https://origin.example/v1/origin"
	redirectURI = "http://127.0.0.1:7777/callback"
	verifier    = "a-verifier-of-forty-three-characters-or-more"
)

// A world is a server with its Origin, on a clock that only sleeping moves.
type world struct {
	*testing.T
	config oauth.Config
	server *oauth.Server
	echo   *echo.Echo
	origin *fakeOrigin
	log    strings.Builder
	// documents are the web's, by URL.
	documents map[string]string
}

func inWorld(t *testing.T, test func(*world)) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, documents: map[string]string{}, origin: &fakeOrigin{
			key: newKey(), keyID: "first", left: map[string]bool{},
			scopes: []string{"namespace:user_tokens:write", "repository:contents:write", "repository:contents:read", "repository:checks:read", "repository:mirror:sync"},
		}}
		var logging sync.Mutex
		w.config = oauth.Config{
			PublicURL: publicURL, Endpoints: map[string]bool{"/mcp": false, "/mcp/readonly": true}, App: newApp(t),
			Origin: w.origin, Transport: w.origin, ReceiptIssuer: issuer, ConfirmationURL: "https://origin.example/confirm",
			Documents: client.NewDocuments(w), Store: store.NewMemory(1000),
			AccessLife: time.Hour, Timeout: time.Second, MaxMembers: 10,
			Log: func(message string, pairs ...string) {
				logging.Lock()
				defer logging.Unlock()
				fmt.Fprintln(&w.log, message, pairs)
			},
		}
		w.restart()
		test(w)
	})
}

// each runs a test for each case, in a world of its own.
func each[C any](t *testing.T, cases map[string]C, test func(*world, C)) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { inWorld(t, func(w *world) { test(w, c) }) })
	}
}

// restart makes the server anew from the config, as another replica would.
func (w *world) restart() {
	w.server, w.echo = oauth.New(w.config), echo.New()
	w.server.Mount(w.echo, func(next echo.HandlerFunc) echo.HandlerFunc { return next })
}

func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	fmt.Fprint(reply, w.documents[r.URL.String()])
	return reply.Result(), nil
}

func newKey() ed25519.PrivateKey {
	_, key, _ := ed25519.GenerateKey(nil)
	return key
}

func newApp(t testing.TB) credential.App {
	der, _ := x509.MarshalPKCS8PrivateKey(newKey())
	variables := map[string]string{
		credential.AppIDVariable: "app_1", credential.InstallationVariable: "i_1",
		credential.PrivateKeyVariable: string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})),
	}
	app, err := credential.AppFromEnvironment(func(name string) string { return variables[name] })
	if err != nil {
		t.Fatal(err)
	}
	return app
}

// A fakeOrigin mints tokens that say whom and what they are for.
type fakeOrigin struct {
	key    ed25519.PrivateKey
	keyID  string
	scopes []string
	left   map[string]bool
	// keysDown and mintError make it fail.
	keysDown       bool
	mintError      error
	fetches, mints int
}

func (o *fakeOrigin) RoundTrip(r *http.Request) (*http.Response, error) {
	o.fetches++
	if o.keysDown || r.URL.String() != issuer+"/keys" {
		return nil, http.ErrServerClosed
	}
	reply := httptest.NewRecorder()
	fmt.Fprintf(reply, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}]}`, o.keyID, base64.RawURLEncoding.EncodeToString(o.key.Public().(ed25519.PublicKey)))
	return reply.Result(), nil
}

func (o *fakeOrigin) Installation(context.Context, string, string) (oauth.Installation, error) {
	return oauth.Installation{Team: &tool.Team{Slug: "acme", Scopes: o.scopes}}, nil
}

func (o *fakeOrigin) MintUserToken(_ context.Context, _, _, user string, scopes []string) (string, time.Time, error) {
	o.mints++
	if o.left[user] {
		return "", time.Time{}, fault.New(fault.PermissionDenied, "no member")
	}
	return "minted/" + user + "/" + strings.Join(scopes, ","), time.Now().Add(5 * time.Minute), o.mintError
}

// A receipt is one that is yet to be signed.
type receipt struct {
	*jwt.Token
	claims jwt.MapClaims
	key    any
}

func (o *fakeOrigin) receipt(state string, changes ...func(*receipt)) string {
	r := receipt{key: o.key, claims: jwt.MapClaims{
		"iss": issuer, "aud": "app_1", "sub": "user_1", "email": "one@acme.example", "installation_id": "i_1",
		"jti": rand.Text(), "state": state, "iat": time.Now().Unix(), "exp": time.Now().Add(5 * time.Minute).Unix(),
	}}
	r.Token = jwt.NewWithClaims(jwt.SigningMethodEdDSA, r.claims)
	r.Header["kid"], r.Header["typ"] = o.keyID, "origin-user-confirmation-receipt+jwt"
	for _, change := range changes {
		change(&r)
	}
	signed, err := r.SignedString(r.key)
	if err != nil {
		panic(err)
	}
	return signed
}

type reply struct {
	*httptest.ResponseRecorder
	t *testing.T
}

// want checks the status, and that the body holds each part.
func (r reply) want(status int, parts ...string) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("status %d, want %d: %s %s", r.Code, status, r.Header().Get("Location"), withoutStyle.ReplaceAllString(r.Body.String(), ""))
	}
	contains(r.t, html.UnescapeString(withoutStyle.ReplaceAllString(r.Body.String(), "")), parts...)
	return r
}

var withoutStyle = regexp.MustCompile(`(?s)<style>.*</style>`)

func (r reply) field(name string) string {
	var fields map[string]any
	_ = json.Unmarshal(r.Body.Bytes(), &fields)
	return fmt.Sprint(fields[name])
}

// redirected returns the query of a redirect to an address that starts so.
func (r reply) redirected(prefix string) url.Values {
	r.t.Helper()
	location := r.want(http.StatusSeeOther).Header().Get("Location")
	u, err := url.Parse(location)
	if err != nil || !strings.HasPrefix(location, prefix) {
		r.t.Fatalf("sent to %s, want %s", location, prefix)
	}
	return u.Query()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %s", part, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (w *world) send(method, target, body string, cookies map[string]string) reply {
	request := httptest.NewRequest(method, publicURL+target, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range cookies {
		request.AddCookie(&http.Cookie{Name: name, Value: value})
	}
	r := reply{httptest.NewRecorder(), w.T}
	w.echo.ServeHTTP(r, request)
	for _, line := range r.Header()["Set-Cookie"] {
		cookie, _ := http.ParseSetCookie(line)
		if cookies[cookie.Name] = cookie.Value; cookie.MaxAge < 0 {
			delete(cookies, cookie.Name)
		}
	}
	return r
}

func (w *world) register(name string, redirects ...string) reply {
	body, _ := json.Marshal(client.Metadata{Name: name, RedirectURIs: redirects})
	return w.send(http.MethodPost, "/oauth/register", string(body), nil)
}

// with returns the parameters, changed by pairs of a name and a value. An empty
// value removes its name.
func with(parameters url.Values, pairs ...string) url.Values {
	parameters = maps.Clone(parameters)
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if parameters.Set(pairs[0], pairs[1]); pairs[1] == "" {
			parameters.Del(pairs[0])
		}
	}
	return parameters
}

// A flow is one client's sign-in, in one browser. Each step takes those before it.
type flow struct {
	*world
	query   url.Values
	cookies map[string]string
}

func (w *world) flow(changes ...string) *flow {
	return &flow{w, with(url.Values{
		"client_id":     {w.register("Test client", redirectURI).want(201).field("client_id")},
		"response_type": {"code"}, "redirect_uri": {redirectURI}, "state": {"a state & more"}, "resource": {publicURL + "/mcp"},
		"code_challenge": {oauth2.S256ChallengeFromVerifier(verifier)}, "code_challenge_method": {"S256"},
	}, changes...), map[string]string{}}
}

func (f *flow) open() reply {
	return f.send(http.MethodGet, "/oauth/authorize?"+f.query.Encode(), "", f.cookies)
}

var hiddenField = regexp.MustCompile(`name="request" value="([^"]+)"`)

// form returns what approving the consent page would send.
func (f *flow) form() url.Values {
	return url.Values{"request": {hiddenField.FindStringSubmatch(f.open().want(200).Body.String())[1]}, "decision": {"approve"}, "access": {"write"}}
}

func (f *flow) submit(form url.Values) reply {
	return f.send(http.MethodPost, "/oauth/authorize", form.Encode(), f.cookies)
}

// approve returns the state that Origin is sent.
func (f *flow) approve(changes ...string) string {
	return f.submit(with(f.form(), changes...)).redirected("https://origin.example/confirm?").Get("state")
}

func (f *flow) callBack(receipt string) reply {
	return f.send(http.MethodGet, "/oauth/callback?confirmation_receipt="+receipt, "", f.cookies)
}

func (f *flow) code(formChanges ...string) string {
	return f.callBack(f.origin.receipt(f.approve(formChanges...))).redirected(f.query.Get("redirect_uri")).Get("code")
}

func (f *flow) token(form url.Values, changes ...string) reply {
	form.Set("client_id", f.query.Get("client_id"))
	return f.send(http.MethodPost, "/oauth/token", with(form, changes...).Encode(), nil)
}

func (f *flow) redeem(code string, changes ...string) reply {
	return f.token(url.Values{"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": f.query["redirect_uri"]}, changes...)
}

func (f *flow) refresh(token string, changes ...string) reply {
	return f.token(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}}, changes...)
}

func (r reply) tokens() (access, refresh string) {
	r.t.Helper()
	return r.want(200).field("access_token"), r.field("refresh_token")
}

func (f *flow) signIn(formChanges ...string) (access, refresh string) {
	f.Helper()
	return f.redeem(f.code(formChanges...)).tokens()
}

// use returns the token that Origin would be sent for an access token, or else
// "refused" or "unavailable".
func (w *world) use(access, path string) string {
	person, err := w.server.Authenticate(w.Context(), access, path)
	switch {
	case fault.Is(err, fault.Unauthenticated):
		return "refused"
	case err != nil:
		return "unavailable"
	}
	token, _ := person.Token(w.Context())
	return token
}

const (
	fullToken = "minted/user_1/"
	readToken = fullToken + "repository:metadata:read,repository:contents:read,repository:checks:read"
)
