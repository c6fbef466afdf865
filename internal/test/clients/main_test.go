// Package clients runs the real Claude Code, Codex and Gemini CLI against the
// sandbox and a mock model. `make clients` installs them and runs these tests.
package clients

import (
	"flag"
	"net"
	"os/exec"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

var enabled = flag.Bool("clients", false, "run the applications in node_modules; needs a network namespace")

func TestMain(m *testing.M) { harness.Main(m) }

// isolate stops the test unless the applications can reach nothing but loopback.
func isolate(t *testing.T) {
	if !*enabled {
		t.Skip("make clients runs this")
	}
	interfaces, err := net.Interfaces()
	harness.Must(t, err)
	for _, i := range interfaces {
		// A new namespace may have the kernel's tunnel devices, which are down.
		if i.Flags&net.FlagLoopback == 0 && i.Flags&net.FlagUp != 0 {
			t.Fatalf("the interface %s leads off this machine: use make clients, which makes a network namespace", i.Name)
		}
	}
	if output, err := exec.Command("ip", "link", "set", "lo", "up").CombinedOutput(); err != nil {
		t.Fatalf("bringing loopback up: %v\n%s", err, output)
	}
}
