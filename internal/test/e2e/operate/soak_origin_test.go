package operate

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// A soakOrigin checks each request against its call's plan, and carries the plan out.
type soakOrigin struct {
	t       *testing.T
	callers []caller
	// By call: the requests that came, and the writes that were applied.
	requests, applied []atomic.Int32
	// sharedReads counts the times that sharedFile was served.
	sharedReads atomic.Int32
	// leave maps the number of a call in flight to what makes its client go.
	leave sync.Map
}

func (o *soakOrigin) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A cut one fails the check below.
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	var trace int
	if _, err := fmt.Sscanf(r.Header.Get("Traceparent"), "00-%d-", &trace); err != nil {
		o.signIn(w, r, token)
		return
	}
	p := planCall(o.callers, trace-1)
	home := harness.APIPrefix + "/repos/" + p.owner + "/" + p.repository + "/"
	switch path := r.URL.Path + "/"; {
	case token != p.token:
		o.t.Errorf("call %d, by %s, came with another's token", p.number, p.owner)
	case !strings.HasPrefix(path, home) && !strings.HasSuffix(path, "/"+p.owner+"/grants/"):
		o.t.Errorf("call %d, by %s, went to %s", p.number, p.owner, path)
	case r.Method == http.MethodPost && string(body) != p.fill(`{"body":"TEXT"}`):
		o.t.Errorf("call %d came with the body %.200s", p.number, body)
	}
	o.answer(p, r)(w, r, nil)
}

func (o *soakOrigin) signIn(w http.ResponseWriter, r *http.Request, secret string) {
	i := slices.IndexFunc(o.callers, func(c caller) bool { return c.secret == secret || c.token == secret })
	if i < 0 || !strings.HasSuffix(r.URL.Path, "/rate_limit") && !strings.HasPrefix(r.URL.Path, "/auth/") {
		o.t.Errorf("%s belongs to no call or caller", r.URL)
		return
	}
	fmt.Fprintf(w, `{"accessToken":%q}`, o.callers[i].token)
}

func (o *soakOrigin) answer(p plan, r *http.Request) harness.Interceptor {
	first := o.requests[p.number].Add(1) == 1
	switch {
	case !slices.Contains(p.scopes, p.scope):
		return harness.Refuse(403, 7, "No scope for "+p.repository+".")
	case p.mishap == brieflyUnavailable && first:
		return harness.Refuse(503, 14, "Unavailable for "+p.repository+".")
	case p.mishap == connectionReset:
		return plain(reset)
	case p.mishap == errorPage:
		return html(502)
	case p.mishap == rateLimited:
		return harness.Refuse(429, 8, "No points for "+p.repository+".", "Retry-After", "30")
	case p.mishap == tokenExpired:
		return harness.Refuse(401, 16, "Expired for "+p.repository+".")
	}

	if r.Method != http.MethodGet {
		o.applied[p.number].Add(1)
	}
	if p.action == sharedFile {
		o.sharedReads.Add(1)
	}
	reply := p.reply(r)
	switch p.mishap {
	case replyLost:
		return plain(reset)
	case replyCut:
		reply = reply[:len(reply)/2]
	case clientLeaves:
		if leave, inFlight := o.leave.Load(p.number); inFlight {
			leave.(context.CancelFunc)()
		}
		return harness.Stall
	}
	return harness.Reply(200, reply)
}

func (p plan) reply(r *http.Request) string {
	switch path := r.URL.Path; {
	case r.Method == http.MethodDelete:
		return `{}`
	case r.Method == http.MethodPost:
		return p.fill(`{"id":"1","body":"TEXT"}`)
	case strings.HasSuffix(path, "/contents"):
		// A file that could be no link or program, so that reading it takes one request.
		return fmt.Sprintf(`{"type":"file","path":"file.txt","encoding":"base64","content":%q}`, base64.StdEncoding.EncodeToString([]byte(p.text+"\n")))
	case strings.HasSuffix(path, "/grants") && r.URL.Query().Get("pageToken") != p.repository:
		return fmt.Sprintf(`{"nextPageToken":%q}`, p.repository)
	case strings.HasSuffix(path, "/grants"):
		return p.fill(`{"grants":[{"user":{"id":"user_1","displayName":"TEXT"},"permission":"PERMISSION_READ"}]}`)
	}
	return p.fill(`{"cloneUrl":"TEXT"}`)
}
