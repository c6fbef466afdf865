package client

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"code.dny.dev/ssrf"
)

func TestUnfitRedirects(t *testing.T) {
	for _, address := range []string{
		"", "/callback", "https:///callback", "https:site.example", "http://site.example/cb", "http://localhost.site.example/cb",
		"https://site.example/cb#", "https://good.example@site.example/", `https://site.example\.good.example/`,
		"https://сlaude.example/", "https://%D1%81laude.example/", "https://site.example/\n", "https://site.example/" + strings.Repeat("x", 500),
		"javascript:alert(1)", "JavaScript://site.example/%0aalert(1)", "data:text/html,x", "file:///etc/passwd", "ms-msdt:/id",
	} {
		if _, err := (Metadata{RedirectURIs: []string{address}}).Redirect(address); err == nil {
			t.Errorf("%q is accepted", address)
		}
	}
}

func TestRedirectsMatchExactlyButForALoopbackPort(t *testing.T) {
	m := Metadata{RedirectURIs: []string{"https://site.example/cb", "http://localhost/cb", "http://[::1]:1/cb", "com.example.app:/cb"}}
	for address, want := range map[string]bool{
		"https://site.example/cb": true, "http://localhost:9/cb": true, "http://[::1]:2/cb": true, "com.example.app:/cb": true,
		"https://site.example:8443/cb": false, "https://site.example/cb/": false, "https://site.example/cb?x": false, "https://site.example/CB": false,
		"http://127.0.0.1/cb": false, "https://localhost/cb": false, "http://localhost:9/cb?x": false, "http://localhost:9/cb/../x": false, "": false,
	} {
		if _, err := m.Redirect(address); (err == nil) != want {
			t.Errorf("%q: got %v, want acceptance to be %v", address, err, want)
		}
	}
}

func TestDisplayName(t *testing.T) {
	for name, want := range map[string]string{
		"\u200b My\u202e\tclient \u200b": "My client", "\u200b": "An unnamed client", strings.Repeat("字", 81): strings.Repeat("字", 79) + "…",
	} {
		if got := (Metadata{Name: name}).DisplayName(); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestDocuments(t *testing.T) {
	var requests atomic.Int32
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		id, padding := "https://"+r.Host+r.URL.Path, 0
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/good", http.StatusFound)
			return
		case "/impostor":
			id = "https://client.example/c.json"
		case "/large":
			padding = maxDocument
		}
		fmt.Fprintf(w, `{"client_id":%q,"client_name":"Doc","redirect_uris":["http://localhost/cb"]}%*s`, id, padding, "")
	}))
	defer site.Close()
	documents := NewDocuments(site.Client().Transport)
	for id, want := range map[string]struct {
		outcome  string
		requests int32 // for two tries
	}{
		site.URL + "/good":      {"Doc", 1},
		site.URL + "/moved":     {"HTTP 302", 2},
		site.URL + "/impostor":  {"not its own address", 2},
		site.URL + "/large":     {"larger than 5 KiB", 2},
		site.URL + "/":          {"have a path", 0},
		site.URL + "/a/../good": {"dot segments", 0},
		site.URL + "/good#a":    {"fragment", 0},
		"http://" + site.Listener.Addr().String() + "/good": {"must be https", 0},
	} {
		requests.Store(0)
		for range 2 {
			metadata, err := documents.Get(t.Context(), id, "")
			if got := cmp.Or(metadata.Name, fmt.Sprint(err)); !strings.Contains(got, want.outcome) {
				t.Errorf("%s: got %q, want %q", id, got, want.outcome)
			}
		}
		if got := requests.Load(); got != want.requests {
			t.Errorf("%s: %d requests, want %d", id, got, want.requests)
		}
	}
}

// silence is a network on which nothing answers. It dials nothing.
type silence struct{}

func (silence) RoundTrip(r *http.Request) (*http.Response, error) {
	<-r.Context().Done()
	return nil, r.Context().Err()
}

func TestOneAddressCannotHoldUpAnothersFetch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const flooder, other = "192.0.2.1:1", "192.0.2.2:1"
		documents := NewDocuments(silence{})
		get := func(host int, from string) error {
			_, err := documents.Get(t.Context(), fmt.Sprintf("https://%d.example/c.json", host), from)
			return err
		}
		for i := range 300 { // Its burst, and five seconds more.
			go get(i/maxFetchesPerRoute, flooder) //nolint:errcheck // They only take up room.
		}
		synctest.Wait()
		if err := get(0, flooder); errors.Is(err, errUnreachable) {
			t.Error("the flood has no limit")
		}
		if err := get(0, other); !errors.Is(err, errUnreachable) {
			t.Errorf("another's fetch was not tried: %v", err)
		}
		time.Sleep(fetchTimeout)
	})
}

func TestDocumentOnAPrivateAddressIsNotDialled(t *testing.T) {
	var connections atomic.Int32
	site := httptest.NewUnstartedServer(http.NotFoundHandler())
	site.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	site.StartTLS()
	defer site.Close()
	for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		id := strings.Replace(site.URL, "127.0.0.1", host, 1) + "/c.json"
		if _, err := NewDocuments(PublicTransport()).Get(t.Context(), id, ""); !errors.Is(err, errUnreachable) || connections.Load() != 0 {
			t.Errorf("%s: got %v, after %d connections", id, err, connections.Load())
		}
	}
}

// This asks only the predicate, and dials nothing.
func TestWhichAddressesArePublic(t *testing.T) {
	for public, addresses := range map[bool][]string{
		true: {"1.2.3.4", "2600::1"},
		false: {
			"0.0.0.0", "10.0.0.1", "100.64.0.1", "127.0.0.2", "169.254.1.1", "172.16.0.1", "192.168.0.1", "224.0.0.1", "255.255.255.255",
			"::", "::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "fc00::1", "fe80::1%eth0",
		},
	} {
		for _, address := range addresses {
			if err := publicOnly("tcp6", net.JoinHostPort(address, "8443"), nil); public && err != nil || !public && !errors.Is(err, ssrf.ErrProhibitedIP) {
				t.Errorf("%s: got %v", address, err)
			}
		}
	}
}

func FuzzRedirect(f *testing.F) {
	m := Metadata{RedirectURIs: []string{"https://site.example/cb", "http://localhost/cb"}}
	allowed := regexp.MustCompile(`^(https://site\.example|http://localhost(:\d*)?)/cb$`)
	for _, seed := range []string{"http://localhost:1/cb", "http://localhost:1@site.example/cb", "https://site.example/%63b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		if u, err := m.Redirect(address); err == nil && (u.String() != address || !allowed.MatchString(address)) {
			t.Errorf("%q leads to %q", address, u)
		}
	})
}
