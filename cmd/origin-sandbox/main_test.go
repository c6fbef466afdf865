package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"origin-mcp/internal/sandbox"
)

// asProgram makes the test binary run main instead of the tests.
const asProgram = "RUN_AS_ORIGIN_SANDBOX"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// program returns the command, in an environment that git must not inherit,
// and checks in the end that it has left no temporary file.
func program(t *testing.T, args ...string) *exec.Cmd {
	t.Parallel()
	tmp := t.TempDir()
	cmd := exec.CommandContext(t.Context(), os.Args[0], append([]string{"--listen=127.0.0.1:0"}, args...)...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "TMPDIR="+tmp, "GIT_DIR=/nonexistent", "GIT_CONFIG_COUNT=bad")
	t.Cleanup(func() {
		if left, err := os.ReadDir(tmp); err != nil || len(left) > 0 {
			t.Errorf("left behind: %v, %v", left, err)
		}
	})
	return cmd
}

// run starts the program, gives use its first line that holds want, and then
// stops it with a signal.
func run(t *testing.T, cmd *exec.Cmd, signal os.Signal, want string, use func(line string)) {
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewScanner(stdout)
	for !strings.Contains(lines.Text(), want) {
		if !lines.Scan() {
			t.Fatalf("no line with %q: %v", want, cmd.Wait())
		}
	}
	use(lines.Text())
	if err := cmd.Process.Signal(signal); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Errorf("after %v: %v", signal, err)
	}
}

func post(t *testing.T, url, authorization, body string) (int, string) {
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header = http.Header{"Authorization": {authorization}, "Content-Type": {"application/json"}}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	reply, err := io.ReadAll(resp.Body)
	if err != nil {
		t.Fatal(err)
	}
	return resp.StatusCode, string(reply)
}

func callTool(t *testing.T, url, authorization, tool, arguments, want string) string {
	t.Helper()
	_, reply := post(t, url, authorization, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"`+tool+`","arguments":{"owner":"acme","name":"web",`+arguments+`}}}`)
	if !strings.Contains(reply, want) {
		t.Errorf("%s: got %.500s, want %q", tool, reply, want)
	}
	return reply
}

func TestJSONLineLeadsToTheMCPServer(t *testing.T) {
	run(t, program(t, "--json"), syscall.SIGTERM, "{", func(line string) {
		var info sandbox.Info
		if err := json.Unmarshal([]byte(line), &info); err != nil {
			t.Fatal(err)
		}
		mcp, bearer := info.URL+"/mcp", "Bearer "+info.Tokens.User
		summary := callTool(t, mcp+"/readonly", bearer, "pull_request_read", `"number":1`, "Add percentage discounts")
		image := regexp.MustCompile(`http://[^)]*/user-attachments/[^)]*`).FindString(summary)
		callTool(t, mcp, bearer, "get_pull_request_attachment", `"number":1,"url":"`+image+`"`, `"mimeType":"image/png"`)
		head := regexp.MustCompile(`"ref":"feature/discounts","sha":"(\w+)"`).FindStringSubmatch(summary)
		if head == nil {
			t.Fatalf("no head in %s", summary)
		}
		callTool(t, mcp, bearer, "commit_files", `"branch":"feature/discounts","expectedHeadSha":"`+head[1]+`","message":"M","files":[{"path":"x","content":"x"}]`, `"sha"`)
		callTool(t, mcp, bearer, "list_commits", `"ref":"feature/discounts","path":"x"`, "author@acme.example")
		if status, _ := post(t, info.URL+"/.well-known/oauth-protected-resource", "", ""); status != http.StatusNotFound {
			t.Errorf("an unknown path: got %d", status)
		}
	})
}

func TestTheLineToPasteWorks(t *testing.T) {
	run(t, program(t), os.Interrupt, "mcpServers", func(line string) {
		var config struct {
			MCPServers map[string]struct {
				URL     string
				Headers map[string]string
			}
		}
		if err := json.Unmarshal([]byte(line), &config); err != nil {
			t.Fatal(err)
		}
		origin := config.MCPServers["origin"]
		callTool(t, origin.URL, origin.Headers["Authorization"], "get_pull_request_requirements", `"number":1`, "required_checks")
	})
}

func TestBadFlagsAreNamed(t *testing.T) {
	for flag, want := range map[string]string{
		"--repo=web":              "owner/name=PATH",
		"--repo=a/b=/nonexistent": "/nonexistent",
		"--token-lifetime=0":      "positive",
		"--toolsets=nope":         "nope",
	} {
		t.Run(flag, func(t *testing.T) {
			if out, err := program(t, flag).CombinedOutput(); err == nil || !strings.Contains(string(out), want) {
				t.Errorf("got %v, %s; want a failure with %q", err, out, want)
			}
		})
	}
}
