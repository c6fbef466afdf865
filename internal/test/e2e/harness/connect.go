package harness

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"maps"
	"net/http"
	"os"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An Endpoint says how to reach a server over HTTP.
type Endpoint struct {
	URL, Token string
	// Revision defaults to the newest.
	Revision string
	Header   http.Header
	// Transport defaults to one of the client's own.
	Transport http.RoundTripper
	Client    *mcp.ClientOptions
}

// Connect returns a client that lasts as long as the test.
func (e Endpoint) Connect(t testing.TB) *Client {
	t.Helper()
	client, err := e.Dial(t)
	Must(t, err)
	return client
}

// Dial is Connect for a connection that may be refused.
func (e Endpoint) Dial(t testing.TB) (*Client, error) {
	if e.Transport == nil {
		transport := &http.Transport{MaxIdleConnsPerHost: 64}
		t.Cleanup(transport.CloseIdleConnections)
		e.Transport = transport
	}
	referee := &referee{t: t, revision: cmp.Or(e.Revision, Revisions[0])}
	return connect(t, referee.revision, e.Client, &mcp.StreamableClientTransport{
		Endpoint:   e.URL,
		HTTPClient: &http.Client{Transport: watchedHTTP{e, referee}},
		MaxRetries: -1,
	})
}

type watchedHTTP struct {
	Endpoint
	referee *referee
}

func (w watchedHTTP) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+w.Token)
	maps.Copy(request.Header, w.Header)
	if request.Body != nil {
		body, err := peek(&request.Body)
		if err != nil {
			return nil, err
		}
		w.referee.sent(body)
	}
	response, err := w.Transport.RoundTrip(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	body, err := peek(&response.Body)
	if err != nil {
		return nil, err
	}
	w.referee.received(body)
	return response, nil
}

// peek reads a body, and leaves it to be read again.
func peek(body *io.ReadCloser) ([]byte, error) {
	defer (*body).Close()
	text, err := io.ReadAll(*body)
	*body = io.NopCloser(bytes.NewReader(text))
	return text, err
}

// Stdio starts `origin-mcp stdio` and returns its client. The credential goes
// in options.Env, and an empty revision means the newest.
func Stdio(t testing.TB, options Options, revision string) *Client {
	t.Helper()
	command := options.Command(t, "stdio")
	stdin, err := command.StdinPipe()
	Must(t, err)
	stdout, childEnd, err := os.Pipe()
	Must(t, err)
	command.Stdout = childEnd
	process := Start(t, command)
	Must(t, childEnd.Close())

	referee := &referee{t: t, revision: cmp.Or(revision, Revisions[0])}
	client, err := connect(t, referee.revision, options.Client, &mcp.IOTransport{
		Reader: struct {
			io.Reader
			io.Closer
		}{io.TeeReader(stdout, &lineWatcher{see: referee.received}), stdout},
		Writer: struct {
			io.Writer
			io.Closer
		}{io.MultiWriter(&lineWatcher{see: referee.sent}, stdin), stdin},
	})
	if err != nil {
		t.Fatalf("%v\n%s", err, &process.Stderr)
	}
	client.Process = process
	return client
}

// A lineWatcher passes each whole line that is written to it to see.
type lineWatcher struct {
	see     func(line []byte)
	pending []byte
}

func (w *lineWatcher) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if w.pending = append(w.pending, part...); bytes.HasSuffix(part, []byte("\n")) {
			w.see(w.pending)
			w.pending = nil
		}
	}
	return len(p), nil
}

func connect(t testing.TB, revision string, options *mcp.ClientOptions, transport mcp.Transport) (*Client, error) {
	sdk := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, options)
	session, err := sdk.Connect(context.WithoutCancel(t.Context()), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = session.Close() })
	return &Client{Session: session}, nil
}
