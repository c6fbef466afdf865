package operate

import (
	"compress/gzip"
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/http2"

	"origin-mcp/internal/test/e2e/harness"
)

// unresolvable is a name that only a test's proxy can map. Its first label is
// too long for a DNS query, so that even a look-up cannot leave the machine.
var unresolvable = strings.Repeat("x", 64) + ".origin.test"

// A secureOrigin answers everything with a repository, zipped, over TLS.
type secureOrigin struct {
	*httptest.Server
	certificate
	connections, requests, overHTTP2 atomic.Int32
}

// newSecureOrigin returns an Origin that is yet to be started.
func newSecureOrigin(t *testing.T, name string) *secureOrigin {
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does SSL_CERT_FILE name a CA")
	}
	o := &secureOrigin{certificate: newCertificate(t, name)}
	o.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if o.requests.Add(1); r.ProtoMajor == 2 {
			o.overHTTP2.Add(1)
		}
		if !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
			t.Error("the request does not accept gzip")
		}
		w.Header().Set("Content-Encoding", "gzip")
		zipper := gzip.NewWriter(w)
		defer zipper.Close()
		_, _ = io.WriteString(zipper, `{"name":"web","accessToken":"exchanged-token"}`)
	}))
	o.TLS, o.EnableHTTP2 = o.config, true
	o.Config.ErrorLog = log.New(io.Discard, "", 0)
	o.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			o.connections.Add(1)
		}
	}
	t.Cleanup(o.Close)
	return o
}

// start serves, and returns the URL by which the name localhost reaches it.
func (o *secureOrigin) start() string {
	o.StartTLS()
	return strings.Replace(o.URL, "127.0.0.1", "localhost", 1)
}

func (o *secureOrigin) trust() string { return "SSL_CERT_FILE=" + o.certFile }

func stdio(t *testing.T, origin string, env ...string) *harness.Client {
	t.Helper()
	return harness.Stdio(t, harness.Options{Origin: origin, Env: append(env, "CURSOR_AUTH_TOKEN=a-token"), Flags: []string{"--toolsets=all"}}, "")
}

func TestAddressesMustBeConfidential(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--origin-url", "--auth-url"} {
		for address, accepted := range map[string]bool{
			"https://" + unresolvable:           true,
			"http://127.0.0.1:1":                true,
			"http://[::1]:1":                    true,
			"http://localhost:1":                true,
			"http://" + unresolvable:            false,
			"http://localhost." + unresolvable:  false,
			"http://127.0.0.1." + unresolvable:  false,
			"http://localhost@" + unresolvable:  false,
			"ftp://127.0.0.1":                   false,
			"https://me:secret@" + unresolvable: false,
		} {
			// The last value of a flag wins.
			process := harness.Start(t, harness.Options{Origin: "http://127.0.0.1:1"}.Command(t, "serve", "--listen=127.0.0.1:0", flag, address))
			line := process.AwaitLog(t, "")
			refused := strings.Contains(line, flag) && strings.Contains(line, "https") && process.Wait(t) != 0
			if refused == accepted || accepted && !strings.Contains(line, "listening") || strings.Contains(line, "secret") {
				t.Errorf("%s %s: %s", flag, address, line)
			}
			process.Kill()
		}
	}
}

func TestPrivateCA(t *testing.T) {
	t.Parallel()
	origin := newSecureOrigin(t, "localhost")
	url := origin.start()
	stdio(t, url).Call(t, "get_repository", web).Fails("upstream_failure", "certificate", "SSL_CERT_FILE")
	stdio(t, origin.URL, origin.trust()).Call(t, "get_repository", web).Fails("upstream_failure", "certificate", "127.0.0.1")
	if origin.requests.Load() > 0 {
		t.Error("a token was sent to an untrusted server")
	}
	stdio(t, url, origin.trust()).Call(t, "get_repository", web).Has(`{"name":"web"}`)
}

func TestConnectionIsReused(t *testing.T) {
	t.Parallel()
	for protocol, wantHTTP2 := range map[string]bool{"HTTP2": true, "HTTP1": false} {
		t.Run(protocol, func(t *testing.T) {
			origin := newSecureOrigin(t, "localhost")
			origin.EnableHTTP2 = wantHTTP2
			server := harness.Serve(t, harness.Options{Origin: origin.start(), Env: []string{origin.trust()}})
			for _, token := range []string{"one-token", "another-token"} {
				client := server.Connect(t, token)
				for range 10 {
					client.Call(t, "get_repository", web).Has(`{"name":"web"}`)
				}
			}
			if made := origin.connections.Load(); made != 1 {
				t.Errorf("%d connections for %d requests in turn", made, origin.requests.Load())
			}
			if used := origin.overHTTP2.Load() > 0; used != wantHTTP2 {
				t.Errorf("HTTP/2 used: %v", used)
			}
		})
	}
}

// tunnel starts a proxy that joins a CONNECT for the unresolvable name to origin.
func tunnel(t *testing.T, origin net.Addr, seen *atomic.Int32) (url string) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Add(1)
		if r.Method != http.MethodConnect || r.Host != unresolvable+":443" || r.Header.Get("Authorization") != "" {
			t.Errorf("the proxy was sent %s %s with %v", r.Method, r.Host, r.Header)
			return
		}
		far, err := net.Dial("tcp", origin.String())
		if err != nil {
			t.Error(err)
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			t.Error(err)
			return
		}
		defer near.Close()
		go stream(near, strings.NewReader("HTTP/1.1 200 OK\r\n\r\n"), far)
		stream(far, near)
	}))
	t.Cleanup(proxy.Close)
	return proxy.URL
}

func TestProxyVariables(t *testing.T) {
	t.Parallel()
	origin := newSecureOrigin(t, "*.origin.test")
	origin.start()
	var seen atomic.Int32
	url, proxy := "https://"+unresolvable, "HTTPS_PROXY="+tunnel(t, origin.Listener.Addr(), &seen)

	stdio(t, url, origin.trust(), proxy, "NO_PROXY=.origin.test").Call(t, "get_repository", web).
		Fails("upstream_failure", "cannot reach Origin", "lookup "+unresolvable)
	if seen.Load() > 0 {
		t.Error("the proxy was used despite NO_PROXY")
	}
	// An API key, so that its exchange must go through the proxy too.
	harness.Serve(t, harness.Options{Origin: url, Env: []string{origin.trust(), proxy, "NO_PROXY=.other.test"}}).
		Connect(t, "crsr_a-key").Call(t, "get_repository", web).Has(`{"name":"web"}`)
}

// writes are one with a body and one without.
var writes = map[string]harness.Args{
	"create_pull_request_comment": comment,
	"delete_label":                {"owner": "acme", "name": "web", "label": "bug"},
}

// speak makes o take HTTP/2 frame by frame, and give answer the last of each request.
func (o *secureOrigin) speak(answer func(*http2.Framer, http2.Frame) error) {
	o.Config.TLSNextProto = map[string]func(*http.Server, *tls.Conn, http.Handler){
		http2.NextProtoTLS: func(_ *http.Server, conn *tls.Conn, _ http.Handler) {
			framer := http2.NewFramer(conn, conn)
			_, _ = io.CopyN(io.Discard, conn, int64(len(http2.ClientPreface)))
			for err := framer.WriteSettings(); err == nil; {
				var frame http2.Frame
				frame, err = framer.ReadFrame()
				if part, ok := frame.(interface{ StreamEnded() bool }); ok && part.StreamEnded() {
					err = answer(framer, frame)
				}
			}
		},
	}
}

// Gateways reset a stream in these ways after they have passed its request on.
func TestWriteIsSentOnceWhenItsStreamIsReset(t *testing.T) {
	t.Parallel()
	for _, code := range []http2.ErrCode{http2.ErrCodeInternal, http2.ErrCodeCancel, http2.ErrCodeProtocol} {
		for tool, args := range writes {
			t.Run(code.String()+"/"+tool, func(t *testing.T) {
				origin := newSecureOrigin(t, "localhost")
				origin.speak(func(framer *http2.Framer, last http2.Frame) error {
					if origin.requests.Add(1) > 1 { // Once is enough to show a repeat.
						return framer.WriteRSTStream(last.Header().StreamID, http2.ErrCodeInternal)
					}
					return framer.WriteRSTStream(last.Header().StreamID, code)
				})
				result := stdio(t, origin.start(), origin.trust()).Call(t, tool, args)
				result.Fails("upstream_failure", mayHaveApplied)
				if sent := origin.requests.Load(); sent != 1 {
					t.Errorf("the write was sent %d times", sent)
				}
			})
		}
	}
}

func TestAWriteThatHTTP2DidNotProcessIsSentAgain(t *testing.T) {
	t.Parallel()
	for name, refuse := range map[string]func(*http2.Framer, uint32) error{
		"refused":    func(f *http2.Framer, id uint32) error { return f.WriteRSTStream(id, http2.ErrCodeRefusedStream) },
		"going away": func(f *http2.Framer, _ uint32) error { return f.WriteGoAway(0, http2.ErrCodeNo, nil) },
	} {
		for tool, args := range writes {
			t.Run(name+"/"+tool, func(t *testing.T) {
				origin := newSecureOrigin(t, "localhost")
				origin.speak(func(framer *http2.Framer, last http2.Frame) error {
					id := last.Header().StreamID
					// A gateway passes on a body of unknown length, even if it proves empty.
					if _, bodiless := last.(*http2.HeadersFrame); bodiless != (tool == "delete_label") {
						t.Errorf("the request ended in %v", last)
					}
					if origin.requests.Add(1) == 1 {
						return refuse(framer, id)
					}
					const status200 = 0x88 // in HPACK's static table
					return errors.Join(
						framer.WriteHeaders(http2.HeadersFrameParam{StreamID: id, BlockFragment: []byte{status200}, EndHeaders: true}),
						framer.WriteData(id, true, []byte("{}")))
				})
				stdio(t, origin.start(), origin.trust()).Call(t, tool, args).OK()
				if sent := origin.requests.Load(); sent != 2 {
					t.Errorf("the write was sent %d times", sent)
				}
			})
		}
	}
}
