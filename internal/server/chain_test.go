package server_test

import (
	"context"
	"testing"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
)

func TestAFailureAfterAWriteNamesTheWrite(t *testing.T) {
	r := start(t)
	r.origin.on("read", refuse(404, fault.NotFound))
	r.post(call("write_then_read")).want(t, 200, `"category":"not_found"`, "Before that, this had succeeded: write")
	equal(t, "wrote", r.log.await(t, "write_then_read")["wrote"], true)
}

func TestReposIsCheckedBeforeAToolRuns(t *testing.T) {
	r := start(t, func(s *settings) {
		s.Repos = []string{"acme/web"}
		s.Catalog[0].Run = func(context.Context, *tool.Call) (tool.Result, error) { panic("it ran") }
	})
	r.post(callWith(1, "read", `{"owner":"acme","name":"secret"}`)).want(t, 200, `"category":"forbidden"`, "acme/secret")
	r.post(callWith(1, "read", `{"owner":"acme","name":"web"}`)).want(t, 200, "internal error")
}

// The compiler proves this of generated tools; the chain holds it whatever runs.
func TestAReadOnlyToolCannotWrite(t *testing.T) {
	r := start(t, func(s *settings) { s.Catalog[0].Run = relay("write") })
	r.post(call("read")).want(t, 200, `"category":"forbidden"`, "only reads")
	equal(t, "writes", r.origin.count("write"), 0)
}
