// Package signin plays Origin's part in signing a person in to an app: the
// confirmation page, its receipts, and the keys that sign them.
package signin

import (
	"crypto/ed25519"
	"crypto/rand"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"net/http"
	"net/netip"
	"net/url"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/sandbox/forge"
)

const (
	issuerPath    = "/v1/origin"
	keysPath      = issuerPath + "/keys"
	discoveryPath = issuerPath + "/.well-known/openid-configuration"
	pagePath      = "/codebase/apps/user-confirmation"
	receiptLife   = 5 * time.Minute
)

//go:embed confirm.html
var pageText string

var page = template.Must(template.New("").Parse(pageText))

type origin struct {
	forge  *forge.Forge
	issuer string
	keyID  string
	key    ed25519.PrivateKey
}

// Mount adds the page and the keys to the mux of a sandbox at baseURL.
func Mount(mux *http.ServeMux, f *forge.Forge, baseURL string) error {
	_, key, err := ed25519.GenerateKey(nil)
	o := &origin{f, baseURL + issuerPath, rand.Text(), key}
	mux.HandleFunc("GET "+keysPath, o.serveKeys)
	mux.HandleFunc("GET "+discoveryPath, o.serveDiscovery)
	mux.HandleFunc("GET "+pagePath, o.confirm)
	mux.HandleFunc("POST "+pagePath, o.confirm)
	mux.HandleFunc("DELETE /sandbox/members/{user}", o.removeMember)
	return err
}

// Serves reports whether a path under the REST API's is this package's.
func Serves(path string) bool { return path == keysPath || path == discoveryPath }

func writeJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // It fails only when the client has gone.
}

func (o *origin) serveDiscovery(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, map[string]string{"issuer": o.issuer, "jwks_uri": o.issuer + "/keys"})
}

func (o *origin) serveKeys(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, map[string][]map[string]string{"keys": {{
		"kty": "OKP", "crv": "Ed25519", "alg": "EdDSA", "use": "sig", "kid": o.keyID,
		"x": base64.RawURLEncoding.EncodeToString(o.key.Public().(ed25519.PublicKey)),
	}}})
}

// A view is what the page shows: the question, or else why it has ended.
type view struct {
	App, Namespace, Ended string
	Users                 []*forge.User
}

// confirm shows the page, and takes its form. Whoever is picked there stands for
// the one who is signed in to Cursor. As on Origin, only success calls back.
func (o *origin) confirm(w http.ResponseWriter, r *http.Request) {
	f, query, picked := o.forge, r.URL.Query(), r.PostFormValue("user")
	f.RLock()
	defer f.RUnlock()
	show := func(status int, ended string) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_ = page.Execute(w, view{f.App.DisplayName, f.Home.Slug, ended, f.Users})
	}
	callback, err := url.Parse(query.Get("redirect_uri"))
	user := f.User(picked)
	switch {
	case err != nil || !registered(callback) || query.Get("installation_id") != f.InstallationID && query.Get("client_id") != f.App.ID:
		show(http.StatusBadRequest, "The link must name the app's installation, and a callback that is https or on loopback.")
	case r.Method == http.MethodGet:
		show(http.StatusOK, "")
	case user == nil:
		show(http.StatusOK, "Cancelled. The app has been told nothing.")
	case user.Role == "":
		show(http.StatusForbidden, "Only members of the team can confirm.")
	default:
		answer := callback.Query()
		answer.Set("confirmation_receipt", o.receipt(user, query.Get("state")))
		if state := query.Get("state"); state != "" {
			answer.Set("state", state)
		}
		callback.RawQuery = answer.Encode()
		http.Redirect(w, r, callback.String(), http.StatusSeeOther)
	}
}

// registered takes any callback that is https or on this machine for one of the
// app's. Origin wants https, and an exact match with the app's settings.
func registered(callback *url.URL) bool {
	address, _ := netip.ParseAddr(callback.Hostname())
	return callback.Scheme == "https" || callback.Scheme == "http" && (address.IsLoopback() || callback.Hostname() == "localhost")
}

func (o *origin) receipt(user *forge.User, state string) string {
	f, now := o.forge, time.Now()
	claims := jwt.MapClaims{
		"iss": o.issuer, "aud": f.App.ID, "sub": user.ID, "email": user.Email, "jti": rand.Text(),
		"installation_id": f.InstallationID, "namespace_id": f.Home.ID, "iat": now.Unix(), "exp": now.Add(receiptLife).Unix(),
	}
	if state != "" {
		claims["state"] = state
	}
	receipt := jwt.NewWithClaims(jwt.SigningMethodEdDSA, claims)
	receipt.Header["kid"], receipt.Header["typ"] = o.keyID, "origin-user-confirmation-receipt+jwt"
	signed, _ := receipt.SignedString(o.key) // Only a key of another type fails.
	return signed
}

// removeMember takes a user out of the team. Origin has no such endpoint. It asks
// for no token, since the page above lets anyone be anyone.
func (o *origin) removeMember(w http.ResponseWriter, r *http.Request) {
	o.forge.Lock()
	defer o.forge.Unlock()
	user := o.forge.User(r.PathValue("user"))
	if user == nil {
		http.NotFound(w, r)
		return
	}
	user.Role = ""
	w.WriteHeader(http.StatusNoContent)
}
