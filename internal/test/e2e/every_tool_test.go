package e2e

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// A definition is a tool's entry in tools/list.
type definition struct {
	Name, Description string
	InputSchema       schema
	Annotations       struct{ ReadOnlyHint, DestructiveHint, IdempotentHint, OpenWorldHint *bool }
	Meta              map[string]bool `json:"_meta"`
}

type schema struct {
	Type       string
	Enum       []string
	Required   []string
	Properties map[string]schema
	Items      *schema
}

func (d definition) writes() bool   { return !*d.Annotations.ReadOnlyHint }
func (d definition) confirms() bool { return d.Meta["cursor/requiresConfirmation"] }

// definitions returns the tools that any kind of token is shown.
func (w *world) definitions() map[string]definition {
	all := map[string]definition{}
	for _, token := range []string{w.box.Tokens.User, w.box.Tokens.Installation, w.box.Tokens.App} {
		for _, d := range listed[definition](w.as(token)) {
			all[d.Name] = d
		}
	}
	return all
}

// gate holds the requests of each round trip until all of them have come, so a
// call that makes them one after another never ends. It is open once they have.
func gate(trips []int) harness.Interceptor {
	var (
		mu      sync.Mutex
		waiting int
		full    = make(chan struct{})
	)
	return func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
		mu.Lock()
		mine := full
		if waiting++; len(trips) == 0 || waiting == trips[0] {
			close(full)
			trips, waiting, full = trips[min(1, len(trips)):], 0, make(chan struct{})
		}
		mu.Unlock()
		select {
		case <-mine:
			origin.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	}
}

func TestEveryToolSucceedsInTheFewestRoundTrips(t *testing.T) {
	inBothScenes(t, func(_ *testing.T, s *scene) {
		s.each(func(s *scene, r row) {
			caller := s.newCallerOf(r)
			defer s.proxy.On(".", gate(r.trips))()
			requests := s.sent(func() { s.check(s.t, caller.perform(r), r.want) })
			calls := 0
			for _, n := range r.trips {
				calls += n
			}
			if r.trips != nil && len(requests) != calls {
				s.t.Errorf("want %d requests to Origin, got %q", calls, routes(requests))
			}
		})
	})
}

func TestEveryToolNamesAMissingScope(t *testing.T) {
	inBothScenes(t, func(_ *testing.T, s *scene) {
		s.each(func(s *scene, r row) {
			_, view := viewOf(s.t, r)
			switch kinds := view.TokenKinds; {
			case r.scope != "":
				s.holding(r, metadataRead).perform(r).Fails("forbidden", r.scope)
			case r.token == "" && (kinds == nil || slices.Contains(kinds, app)): // Origin lets every token ask.
				defer s.proxy.On(".", harness.Refuse(403, 7, "suspended"))()
				s.perform(r).Fails("forbidden", "suspended")
			case r.token == "": // It needs no scope, but a kind of token.
				s.as(s.box.Tokens.App).perform(r).Fails("forbidden")
			default:
				s.perform(r).Fails("forbidden")
			}
		})
	})
}

func TestEveryToolReportsAMissingResource(t *testing.T) {
	inBothScenes(t, func(_ *testing.T, s *scene) {
		s.each(func(s *scene, r row) {
			caller := s.callerOf(r)
			if r.missing != nil {
				caller.perform(r, r.missing).Fails("not_found")
			}
			if r.args["name"] != nil && r.tool != "create_repository" {
				caller.perform(r, args{"name": "nothing"}).Fails("not_found", "nothing")
			}
			defer s.proxy.On(".", harness.Refuse(404, 5, "gone", "X-Request-Id", "origin-1"))()
			equal(s.t, "request ID", caller.perform(r).Fails("not_found", "gone").RequestID, "origin-1")
		})
	})
}

func TestEveryWriteIsRefusedInReadOnlyMode(t *testing.T) {
	inBothScenes(t, func(t *testing.T, s *scene) {
		definitions, flagged := s.definitions(), s.serving("--read-only")
		modes := map[string]harness.Endpoint{
			"flag":   {URL: flagged.server.URL},
			"path":   {URL: s.server.URL + "/readonly"},
			"header": {URL: s.server.URL, Header: http.Header{"X-Mcp-Readonly": {"true"}}},
		}
		clients := map[string]*harness.Client{"stdio": s.stdio([]string{"CURSOR_AUTH_TOKEN=" + s.box.Tokens.User}, "--read-only", "--toolsets=all")}
		for mode, endpoint := range modes {
			endpoint.Token = s.box.Tokens.User
			clients[mode] = endpoint.Connect(t)
		}
		reads := slices.DeleteFunc(s.client.ToolNames(t), func(name string) bool { return definitions[name].writes() })
		for mode, client := range clients {
			equal(t, "tools by "+mode, client.ToolNames(t), reads)
		}

		s.each(func(s *scene, r row) {
			if definitions[r.tool].writes() {
				for _, client := range clients {
					s.unsent(func() { client.Call(s.t, r.tool, r.args).Invalid(r.tool, "read-only") })
				}
				return
			}
			// What is marked as a read must be one.
			for _, request := range s.sent(func() { s.callerOf(r).perform(r).OK() }) {
				if isWrite(s.t, request.Method, request.Path) {
					s.t.Errorf("it is marked read-only, but sent %s", request.Route())
				}
			}
		})
	})
}

// A reply that is lost must not make a write happen twice, or look unsent.
func TestEveryWriteIsSentOnceAndSaysThatItMayHaveApplied(t *testing.T) {
	inBothScenes(t, func(t *testing.T, s *scene) {
		definitions := s.definitions()
		s.proxy.On(".", func(w http.ResponseWriter, r *http.Request, origin http.Handler) {
			if isWrite(t, r.Method, strings.TrimPrefix(r.URL.EscapedPath(), harness.APIPrefix)) {
				harness.LoseReply(w, r, origin)
			}
			origin.ServeHTTP(w, r)
		})
		s.each(func(s *scene, r row) {
			if !definitions[r.tool].writes() {
				return
			}
			caller := s.callerOf(r)
			var result *harness.Result
			requests := s.sent(func() { result = caller.perform(r) })
			writes := slices.DeleteFunc(requests, func(r harness.Request) bool { return !isWrite(s.t, r.Method, r.Path) })
			if _, view := viewOf(s.t, r); view.Hook && r.trips == nil && len(writes) == 0 {
				result.OK()
				s.t.Skip("the hook finds nothing to write for this example")
			}
			result.Fails("upstream_failure", "may have been applied")
			equal(s.t, "writes", len(writes), 1)
		})
	})
}
