package oauth

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth/oauth/client"
)

const (
	// stepLife is how long a person has for our page, and then for Origin's.
	stepLife = 15 * time.Minute
	// maxCookie keeps a reply's headers within the 4 KiB that nginx allows.
	maxCookie = 3000

	browserCookieName = "origin-mcp-browser"
	signInCookieName  = "origin-mcp-sign-in"
)

// A request is a client's authorization request, once it is found sound. It
// travels sealed, in the consent form and then in a cookie.
type request struct {
	Client     string `json:"c"` // the digest of its ID
	ClientName string `json:"n"`
	Redirect   string `json:"r"`
	State      string `json:"s"`
	Challenge  string `json:"p"`
	Endpoint   string `json:"e"`
	ReadOnly   bool   `json:"o"`
	// Nonce ties the form to the browser that was shown it, and then the cookie
	// to the receipt that Origin signs.
	Nonce string `json:"x"`
}

// askConsent shows our own page before Origin's. Origin's names only our app, so
// without this one any client could have a person confirm for it unawares.
func (s *Server) askConsent(c echo.Context) error {
	query := c.QueryParams()
	if p := checkOnce(query); p != nil {
		return p
	}
	id := query.Get("client_id")
	metadata, err := s.findClient(c.Request(), id)
	if err != nil {
		return err
	}
	redirect, err := metadata.Redirect(query.Get("redirect_uri"))
	if err != nil {
		return refuse("invalid_request", "The client's redirect_uri %v.", err)
	}

	r := request{Client: digest(id), ClientName: metadata.DisplayName(), Redirect: redirect.String(), State: query.Get("state"), Nonce: s.browserNonce(c)}
	p := s.complete(&r, query)
	switch {
	case p != nil && client.OnDevice(redirect):
		return c.Redirect(http.StatusSeeOther, s.refusalURL(r, p))
	case p != nil: // Anyone can register a site, so nobody is sent to one unasked.
		return render(c, p.status, "problem", problemPage{p.Description, s.refusalURL(r, p), redirect.Host})
	}

	page := consentPage{
		Server: s.config.PublicURL, Client: r.ClientName, Destination: client.Destination(redirect), OnDevice: client.OnDevice(redirect),
		ReadOnly: r.ReadOnly, Form: consentForm.seal(s.sealer, r, stepLife),
	}
	if document, err := url.Parse(id); err == nil {
		page.Publisher = document.Host
	}
	s.setCookie(c, browserCookieName, r.Nonce, stepLife)
	return render(c, http.StatusOK, "consent", page)
}

// browserNonce keeps the one that the browser has, so that its other tabs work.
func (s *Server) browserNonce(c echo.Context) string {
	nonce := rand.Text()
	if held := s.cookie(c, browserCookieName); len(held) == len(nonce) {
		return held
	}
	return nonce
}

// complete checks the parameters whose faults the client can be told of.
func (s *Server) complete(r *request, query url.Values) (p *problem) {
	r.Challenge = query.Get("code_challenge")
	r.Endpoint, r.ReadOnly, p = s.resourceEndpoint(query.Get("resource"))
	r.ReadOnly = r.ReadOnly || asksOnlyToRead(query.Get("scope"))
	switch {
	case query.Get("response_type") != "code":
		return refuse("unsupported_response_type", "The response_type must be code.")
	case query.Get("code_challenge_method") != "S256" || len(r.Challenge) != encoding.EncodedLen(sha256.Size):
		return refuse("invalid_request", "PKCE is required: send a code_challenge, with code_challenge_method S256.")
	case !utf8.ValidString(r.State) || len(signInCookie.seal(s.sealer, *r, stepLife)) > maxCookie:
		r.State = ""
		return refuse("invalid_request", "The state is too long, or is not text.")
	}
	return p
}

// takeConsent sends a person who has approved on to Origin.
func (s *Server) takeConsent(c echo.Context) error {
	form := c.Request().PostForm
	r, ok := consentForm.open(s.sealer, form.Get("request"))
	if !ok || !same(r.Nonce, s.cookie(c, browserCookieName)) {
		return refuse("invalid_request", "This form has expired or was not shown in this browser, or cookies are turned off.")
	}
	if form.Get("decision") != "approve" {
		return c.Redirect(http.StatusSeeOther, s.refusalURL(r, refuse("access_denied", "The person declined.")))
	}
	r.ReadOnly = r.ReadOnly || form.Get("access") != scopeWrite
	r.Nonce = rand.Text()
	s.setCookie(c, signInCookieName, signInCookie.seal(s.sealer, r, stepLife), stepLife)
	return c.Redirect(http.StatusSeeOther, s.config.ConfirmationURL+"?"+url.Values{
		"installation_id": {s.config.App.Installation},
		"redirect_uri":    {s.config.PublicURL + CallbackPath},
		"state":           {r.Nonce},
	}.Encode())
}

// answerURL returns the client's redirect with an answer added to its own query.
func (s *Server) answerURL(r request, answer url.Values) string {
	answer.Set("iss", s.config.PublicURL)
	if r.State != "" {
		answer.Set("state", r.State)
	}
	if strings.Contains(r.Redirect, "?") {
		return r.Redirect + "&" + answer.Encode()
	}
	return r.Redirect + "?" + answer.Encode()
}

func (s *Server) refusalURL(r request, p *problem) string {
	return s.answerURL(r, url.Values{"error": {p.Code}, "error_description": {p.Description}})
}

// same compares secrets. An empty one is the same as nothing.
func same(a, b string) bool { return a != "" && subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// newCookie gives it the prefix that no other host can set. That takes https,
// which only a server on loopback goes without.
func (s *Server) newCookie(name string) *http.Cookie {
	cookie := &http.Cookie{Name: name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if strings.HasPrefix(s.config.PublicURL, "https:") {
		cookie.Name, cookie.Secure = "__Host-"+name, true
	}
	return cookie
}

// setCookie removes the cookie if life is 0.
func (s *Server) setCookie(c echo.Context, name, value string, life time.Duration) {
	cookie := s.newCookie(name)
	cookie.Value, cookie.MaxAge = value, cmp.Or(int(life.Seconds()), -1)
	c.SetCookie(cookie)
}

func (s *Server) cookie(c echo.Context, name string) string {
	if cookie, err := c.Cookie(s.newCookie(name).Name); err == nil {
		return cookie.Value
	}
	return ""
}
