package credential_test

import (
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"origin-mcp/internal/auth/credential"
	"origin-mcp/internal/fault"
)

var (
	appKey    = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	appDER, _ = x509.MarshalPKCS8PrivateKey(appKey)
	appPEM    = string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: appDER}))
)

// A mint verifies the app's JWT, and issues numbered tokens for three minutes.
type mint struct {
	issued int
	delay  time.Duration
	down   bool
}

func (m *mint) issue(ctx context.Context, appJWT, installation string) (string, time.Time, error) {
	time.Sleep(m.delay)
	parsed, err := jwt.Parse(appJWT, func(*jwt.Token) (any, error) { return appKey.Public(), nil },
		jwt.WithAudience("origin-apps"), jwt.WithIssuer("app_1"), jwt.WithIssuedAt(), jwt.WithExpirationRequired())
	if err = errors.Join(err, ctx.Err()); err != nil || m.down || parsed.Header["kid"] != "app_1" || installation != "i_1" {
		return "", time.Time{}, fault.New(fault.Unavailable, "refused: %v", err)
	}
	m.issued++
	return fmt.Sprint("oit_", m.issued), time.Now().Add(3 * time.Minute), nil
}

func (m *mint) source(env map[string]string) (*credential.Source, error) {
	return credential.Issuers{Mint: m.issue, Timeout: time.Minute}.FromEnvironment(func(name string) string { return env[name] })
}

func appEnv(key string) map[string]string {
	return map[string]string{"ORIGIN_APP_ID": "app_1", "ORIGIN_INSTALLATION_ID": "i_1\r\n", "ORIGIN_APP_PRIVATE_KEY": key}
}

func wantToken(t *testing.T, source *credential.Source, want string) {
	t.Helper()
	if got, err := source.Token(t.Context()); got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestPrivateKeyAsPeopleSaveIt(t *testing.T) {
	windows := "\uFEFF" + strings.ReplaceAll(appPEM, "\n", "\r\n")
	path := filepath.Join(t.TempDir(), "key.pem")
	if err := os.WriteFile(path, []byte(windows), 0o600); err != nil {
		t.Fatal(err)
	}
	keys := []string{appPEM, windows, path}
	for _, lineBreak := range []string{`\n`, `\r\n`, "\r", " ", ""} {
		keys = append(keys, strings.ReplaceAll(appPEM, "\n", lineBreak))
	}
	for _, key := range keys {
		source, err := new(mint).source(appEnv(key))
		if err != nil {
			t.Fatalf("%q: %v", key, err)
		}
		wantToken(t, source, "oit_1")
	}
}

func TestMistakesAreNamedButNotQuoted(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"no credential":                     {"CURSOR_API_KEY": " "},
		"ORIGIN_INSTALLATION_ID is not set": {"ORIGIN_APP_ID": "app_1"},
		"neither PEM text nor the path":     appEnv("SECRET"),
		"not an Ed25519 private key":        appEnv("-----BEGIN SECRET"),
		`without "Bearer"`:                  {"CURSOR_AUTH_TOKEN": "Bearer SECRET"},
		"did not fill in":                   {"CURSOR_API_KEY": "${SECRET}"},
		"PRIVATE_KEY holds a reference":     appEnv("${SECRET}"),
		"still holds a placeholder":         {"CURSOR_API_KEY": "<your SECRET>"},
	} {
		if _, err := new(mint).source(env); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTokenComesFirst(t *testing.T) {
	env := appEnv(appPEM)
	env["CURSOR_AUTH_TOKEN"], env["CURSOR_API_KEY"] = "given\n", "crsr_key"
	source, _ := new(mint).source(env)
	wantToken(t, source, "given")
	if source.Reject("given") {
		t.Error("a given token cannot be renewed")
	}
}

func TestPanicWhileSigningInFailsOnlyTheCall(t *testing.T) {
	source, _ := credential.Issuers{Timeout: time.Minute}.FromEnvironment(func(name string) string { return appEnv(appPEM)[name] })
	if _, err := source.Token(t.Context()); !fault.Is(err, fault.Unknown) { // Mint is nil.
		t.Errorf("got %v", err)
	}
}

func TestRenewal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := &mint{delay: time.Second}
		source, _ := m.source(appEnv(appPEM))
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := source.Token(impatient); err == nil {
			t.Error("the caller that left got a token")
		}
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() { wantToken(t, source, "oit_1") })
		}
		callers.Wait()

		time.Sleep(119 * time.Second)
		wantToken(t, source, "oit_1")
		time.Sleep(2 * time.Second) // A third of its life is left.
		wantToken(t, source, "oit_2")

		source.Reject("oit_1") // Late news of the old one.
		wantToken(t, source, "oit_2")
		source.Reject("oit_2")
		wantToken(t, source, "oit_3")

		m.down = true
		time.Sleep(150 * time.Second)
		wantToken(t, source, "oit_3") // Due for renewal, but still good.
		time.Sleep(time.Minute)
		wantToken(t, source, "")
	})
}

// An exchange trades any key for a JWT of nine minutes, and counts those.
type exchange struct{ trades int }

func (e *exchange) RoundTrip(*http.Request) (*http.Response, error) {
	e.trades++
	signed, err := jwt.NewWithClaims(jwt.SigningMethodEdDSA, jwt.MapClaims{"exp": time.Now().Add(9 * time.Minute).Unix()}).SignedString(appKey)
	reply := httptest.NewRecorder()
	fmt.Fprintf(reply, `{"accessToken":%q}`, signed)
	return reply.Result(), err
}

func TestAKeyIsTradedAgainBeforeItsTokenExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := new(exchange)
		issuers := credential.Issuers{Exchange: credential.Exchange{URL: "http://127.0.0.1", Transport: e}, Timeout: time.Minute}
		source, _ := issuers.FromEnvironment(func(name string) string { return map[string]string{"CURSOR_API_KEY": "crsr_key"}[name] })
		for _, step := range []struct {
			wait   time.Duration
			trades int
		}{{0, 1}, {7*time.Minute - time.Second, 1}, {time.Second, 2}} {
			time.Sleep(step.wait)
			if _, err := source.Token(t.Context()); err != nil || e.trades != step.trades {
				t.Errorf("%+v: got %v, after %d trades", step, err, e.trades)
			}
		}
	})
}
