package harness

import (
	"bytes"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A Checkout is a git work tree in a temporary directory.
type Checkout struct {
	t   testing.TB
	Dir string
	// Env holds NAME=value pairs for git, such as GIT_AUTHOR_DATE.
	Env []string
}

// Files maps paths to contents.
type Files = map[string]string

// NewCheckout returns an empty repository on the branch main.
func NewCheckout(t testing.TB) *Checkout {
	t.Helper()
	c := &Checkout{t: t, Dir: t.TempDir()}
	c.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return c
}

// Clone returns a fresh clone of a URL or a path.
func Clone(t testing.TB, source string) *Checkout {
	t.Helper()
	c := &Checkout{t: t, Dir: t.TempDir()}
	c.Git("clone", "--quiet", "--template=", source, ".")
	return c
}

// WithToken returns a clone URL that signs in with the token.
func WithToken(t testing.TB, cloneURL, token string) string {
	t.Helper()
	signed, err := url.Parse(cloneURL)
	Must(t, err)
	signed.User = url.UserPassword("x-access-token", token)
	return signed.String()
}

// Raw runs git, which must succeed, and returns exactly what it printed.
func (c *Checkout) Raw(args ...string) string {
	c.t.Helper()
	command := exec.Command("git", append([]string{"-c", "core.quotePath=false", "-c", "maintenance.auto=false"}, args...)...)
	command.Dir = c.Dir
	command.Env = append(cleanEnv(
		"GIT_AUTHOR_NAME=Author", "GIT_AUTHOR_EMAIL=author@example.com",
		"GIT_COMMITTER_NAME=Committer", "GIT_COMMITTER_EMAIL=committer@example.com",
	), c.Env...)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		c.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(output)
}

// Git is Raw without the surrounding space.
func (c *Checkout) Git(args ...string) string {
	c.t.Helper()
	return strings.TrimSpace(c.Raw(args...))
}

// SHA resolves a revision.
func (c *Checkout) SHA(revision string) string {
	c.t.Helper()
	return c.Git("rev-parse", revision)
}

// Write puts files in the work tree.
func (c *Checkout) Write(files Files) {
	c.t.Helper()
	for path, content := range files {
		path = filepath.Join(c.Dir, path)
		Must(c.t, os.MkdirAll(filepath.Dir(path), 0o755))
		Must(c.t, os.WriteFile(path, []byte(content), 0o644))
	}
}

// Commit writes files, commits the whole work tree, and returns the commit's SHA.
func (c *Checkout) Commit(message string, files Files) string {
	c.t.Helper()
	c.Write(files)
	c.Git("add", "--all")
	c.Git("commit", "--quiet", "--allow-empty", "--message", message)
	return c.SHA("HEAD")
}
