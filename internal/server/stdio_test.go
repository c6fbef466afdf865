package server_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"origin-mcp/internal/mcp"
	"origin-mcp/internal/server/stdio"
)

// A piped is a server on a pair of pipes.
type piped struct {
	*rig
	in, out *os.File
	lines   *bufio.Reader
	signal  context.CancelFunc
}

func startStdio(t *testing.T, variable, secret string) *piped {
	r, _ := build(t)
	source, err := r.server.Credential(func(name string) string { return map[string]string{variable: secret}[name] })
	if err != nil {
		t.Fatal(err)
	}
	serverIn, in, _ := os.Pipe()
	out, serverOut, _ := os.Pipe()
	ctx, signal := context.WithCancel(t.Context())
	go func() {
		_ = r.server.ServeStdio(ctx, source, serverIn, serverOut)
		serverOut.Close()
	}()
	t.Cleanup(func() { in.Close(); out.Close(); serverIn.Close() })
	return &piped{r, in, out, bufio.NewReader(out), signal}
}

func (p *piped) send(lines ...string) { fmt.Fprintln(p.in, strings.Join(lines, "\n")) }

// expect checks that the next line holds each part.
func (p *piped) expect(parts ...string) {
	p.t.Helper()
	_ = p.out.SetReadDeadline(time.Now().Add(patience))
	line, err := p.lines.ReadString('\n')
	if err != nil {
		p.t.Fatal(err)
	}
	decode[any](p.t, line)
	contains(p.t, line, parts...)
}

func (p *piped) expectEnd() {
	p.t.Helper()
	rest, err := io.ReadAll(p.lines)
	equal(p.t, "the rest of the output", string(rest), "")
	equal(p.t, "error", err, nil)
}

func TestOfficialClientOverStdio(t *testing.T) {
	for _, revision := range revisions {
		p := startStdio(t, "CURSOR_AUTH_TOKEN", "alice")
		useSDK(t, &sdk.IOTransport{Reader: p.out, Writer: p.in}, revision)
	}
}

func TestStdioSurvivesBadLines(t *testing.T) {
	p := startStdio(t, "CURSOR_API_KEY", "crsr_a")
	go p.send("\uFEFF"+list+"\r", "", " ", "{", padded("read", mcp.MaxPacket+1), "["+ping+"]",
		`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`, "["+ping+"]")
	p.expect(`"tools":[{"name":"read"`)
	p.expect("-32700")
	p.expect("8 MiB")
	p.expect(`[{"jsonrpc":"2.0","id":1,"result":{}}]`)
	p.expect(`"protocolVersion":"2025-06-18"`)
	p.expect("-32600", "batches")
	equal(t, "requests before the first call", p.origin.count("exchange_user_api_key")+p.origin.count("rate_limit"), 0)
	p.send(padded("read", mcp.MaxPacket))
	p.expect("traded-1-for-a")
}

func TestStdioRunsCallsTogetherAndCancels(t *testing.T) {
	p := startStdio(t, "CURSOR_AUTH_TOKEN", "alice")
	p.send(callWith(1, "hold", "{}"), callWith(2, "hold", "{}"), callWith(3, "read", "{}"))
	p.expect(`"id":3`)
	await(t, p.origin.held, 2)
	p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId": 1}}`)
	await(t, p.origin.abandoned, 1)

	p.in.Close()
	p.origin.release()
	p.expect(`"id":2`, "alice")
	p.expectEnd()
	contains(t, p.log.String(), `"outcome":"cancelled"`)
}

func TestStdioFinishesCallsAfterASignal(t *testing.T) {
	p := startStdio(t, "CURSOR_AUTH_TOKEN", "alice")
	p.send(call("hold"))
	await(t, p.origin.held, 1)
	p.signal()
	p.origin.release()
	p.expect("alice")
	p.expectEnd()
}

func TestStdioBoundsCallsAndExchangesOnce(t *testing.T) {
	p := startStdio(t, "CURSOR_API_KEY", "crsr_a")
	for id := range stdio.MaxCalls + 1 {
		p.send(callWith(id, "hold", "{}"))
	}
	p.expect(fmt.Sprintf(`"id":%d,"error"`, stdio.MaxCalls), "too many calls")
	p.origin.release()
	for range stdio.MaxCalls {
		p.expect("traded-1-for-a")
	}
}

func TestStdioRenewsARefusedTokenUnlessSomethingWasWritten(t *testing.T) {
	p := startStdio(t, "CURSOR_API_KEY", "crsr_a")
	p.origin.refuseToken("traded-1-for-a")
	p.send(call("read"))
	p.expect(`"token":"traded-2-for-a"`)

	p.origin.refuseToken("traded-2-for-a")
	p.send(call("write_then_read"))
	p.expect(`"category":"forbidden"`)
	equal(t, "writes", p.origin.count("write"), 1)
	p.send(call("read"))
	p.expect(`"token":"traded-3-for-a"`)
}

func TestStdioReportsADeadCredential(t *testing.T) {
	for variable, secret := range map[string]string{"CURSOR_AUTH_TOKEN": "bad", "CURSOR_API_KEY": "crsr_bad"} {
		p := startStdio(t, variable, secret)
		p.send(call("read"))
		p.expect(`"category":"forbidden"`, "origin-mcp doctor", "request ID: ")
	}
}
