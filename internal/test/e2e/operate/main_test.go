// Package operate tests origin-mcp as an operator meets it: behind proxies, in
// front of an Origin that fails, and under load.
package operate

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"origin-mcp/internal/test/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

var (
	web     = harness.Args{"owner": "acme", "name": "web"}
	comment = harness.Args{"owner": "acme", "name": "web", "number": 1, "body": "A comment."}
)

const mayHaveApplied = "may have been applied"

// A certificate is its own authority, and so stands for a private CA's.
type certificate struct {
	certFile, keyFile string
	// config serves the certificate, and trusts it.
	config *tls.Config
}

func newCertificate(t *testing.T, name string) certificate {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	harness.Must(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "test"}, DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	harness.Must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	harness.Must(t, err)

	dir := t.TempDir()
	c := certificate{certFile: filepath.Join(dir, "cert.pem"), keyFile: filepath.Join(dir, "key.pem")}
	harness.Must(t, os.WriteFile(c.certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600))
	harness.Must(t, os.WriteFile(c.keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	harness.Must(t, err)
	c.config = &tls.Config{Certificates: []tls.Certificate{pair}, RootCAs: x509.NewCertPool()}
	c.config.RootCAs.AddCert(pair.Leaf)
	return c
}

// A poster sends JSON-RPC as it is given, for what no MCP client would send.
type poster struct {
	url       string
	transport *http.Transport
}

func newPoster(t *testing.T, url string) poster {
	p := poster{url, &http.Transport{MaxIdleConnsPerHost: 256}}
	t.Cleanup(p.transport.CloseIdleConnections)
	return p
}

func (p poster) post(ctx context.Context, token string, body io.Reader, header map[string]string) (status int, reply []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, harness.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.url, body)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

// readRepository returns a request for get_repository on acme/name.
func readRepository(name string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_repository","arguments":{"owner":"acme","name":%q}}}`, name)
}

// spread has workers share the jobs from 0 to count, and stops early at a failure.
func spread(t *testing.T, workers, count int, job func(n int) error) {
	var next atomic.Int64
	var all sync.WaitGroup
	for range workers {
		all.Go(func() {
			for n := int(next.Add(1)) - 1; n < count && !t.Failed(); n = int(next.Add(1)) - 1 {
				if err := job(n); err != nil {
					t.Errorf("request %d: %.600v", n, err)
				}
			}
		})
	}
	all.Wait()
}

// endless reads as its byte, for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}
