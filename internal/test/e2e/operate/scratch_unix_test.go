//go:build unix

package operate

import (
	"net/http"
	"os"
	"syscall"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

func TestAHangUpLeavesNoScratchRepository(t *testing.T) {
	t.Parallel()
	box, temporary := harness.SharedSandbox(t), t.TempDir()
	proxy, fetching := harness.NewProxy(t, box.URL), make(chan struct{})
	proxy.On("^POST .*/git-upload-pack$", func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
		close(fetching)
		harness.Stall(w, r, origin)
	})
	options := harness.Options{Origin: proxy.URL, Env: []string{"CURSOR_AUTH_TOKEN=" + box.Tokens.User, "TMPDIR=" + temporary}}
	process := harness.Start(t, options.Command(t, "call", "blame", "owner=acme", "name=web", "path=README.md"))
	want := func(count int) {
		t.Helper()
		if found, err := os.ReadDir(temporary); err != nil || len(found) != count {
			t.Errorf("want %d scratch repositories, got %v (%v)", count, found, err)
		}
	}
	<-fetching
	want(1)
	harness.Must(t, process.Cmd.Process.Signal(syscall.SIGHUP))
	process.Wait(t)
	want(0)
}
