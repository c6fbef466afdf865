package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"sync"
	"testing"
)

// APIPrefix starts the path of every operation of Origin's.
const APIPrefix = "/v1/origin"

// A Sandbox is a running origin-sandbox, as its --json line describes it.
type Sandbox struct {
	*Process `json:"-"`
	URL      string
	Tokens   struct{ User, Reviewer, Installation, App, InstallationUser string }

	APIKey, AppID, InstallationID, AppPrivateKey string
	// MirrorSource is the bare repository that acme/icons mirrors.
	MirrorSource string
}

// StartSandbox starts a sandbox of the test's own.
func StartSandbox(t testing.TB, flags ...string) *Sandbox {
	t.Helper()
	sandbox, err := startSandbox(sandboxCommand(t, flags))
	Must(t, err)
	t.Cleanup(sandbox.Kill)
	return sandbox
}

var shared struct {
	sync.Once
	sandbox *Sandbox
	err     error
}

// SharedSandbox returns the sandbox that all of a package's tests may use, each
// with repositories of its own.
func SharedSandbox(t testing.TB) *Sandbox {
	t.Helper()
	command := sandboxCommand(t, nil)
	shared.Do(func() {
		if shared.sandbox, shared.err = startSandbox(command); shared.err == nil {
			atExit = shared.sandbox.Kill
		}
	})
	Must(t, shared.err)
	return shared.sandbox
}

func sandboxCommand(t testing.TB, flags []string) *exec.Cmd {
	t.Helper()
	return Command(t, "origin-sandbox", nil, append([]string{"--json", "--listen", "127.0.0.1:0"}, flags...)...)
}

func startSandbox(command *exec.Cmd) (*Sandbox, error) {
	process, err := start(command)
	if err != nil {
		return nil, err
	}
	sandbox := &Sandbox{Process: process}
	line, err := process.await(&process.Stdout, "{")
	if err == nil {
		err = json.Unmarshal([]byte(line), sandbox)
	}
	if err != nil {
		process.Kill()
	}
	return sandbox, err
}

// REST calls an operation directly, and returns its reply, which must be a
// success. path follows [APIPrefix], and body is JSON or empty.
func (s *Sandbox) REST(t testing.TB, token, method, path, body string) []byte {
	t.Helper()
	return s.send(t, token, method, APIPrefix+path, body)
}

// Control renames a repository, delays its versions or queues its merges, as
// docs/sandbox.md describes. body is JSON.
func (s *Sandbox) Control(t testing.TB, fullName, body string) {
	t.Helper()
	s.send(t, s.Tokens.User, http.MethodPatch, "/sandbox/repos/"+fullName, body)
}

// UserToken returns a token of the first user's that has only these scopes.
func (s *Sandbox) UserToken(t testing.TB, scopes ...string) string {
	t.Helper()
	reply := s.send(t, s.Tokens.User, http.MethodPost, "/sandbox/tokens", scopesBody(scopes))
	return Decode[struct{ Token string }](t, reply).Token
}

// InstallationToken returns a token of the installation's that has only these scopes.
func (s *Sandbox) InstallationToken(t testing.TB, scopes ...string) string {
	t.Helper()
	reply := s.REST(t, s.Tokens.App, http.MethodPost, "/app/installations/"+s.InstallationID+"/access_tokens", scopesBody(scopes))
	return Decode[struct{ Token string }](t, reply).Token
}

// scopesBody asks for the scopes, or for all that may be had if there are none.
func scopesBody(scopes []string) string {
	if scopes == nil {
		return "{}"
	}
	return `{"scopes":` + string(encode(scopes)) + "}"
}

func (s *Sandbox) send(t testing.TB, token, method, path, body string) []byte {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+path, bytes.NewBufferString(body))
	Must(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	Must(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	Must(t, err)
	if response.StatusCode/100 != 2 {
		t.Fatalf("%s %s: %s: %s", method, path, response.Status, reply)
	}
	return reply
}

// Decode returns JSON text as a T.
func Decode[T any, Text ~string | ~[]byte](t testing.TB, text Text) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
	return value
}
