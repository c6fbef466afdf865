package rest

import (
	"cmp"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"origin-mcp/internal/sandbox/auth"
	"origin-mcp/internal/sandbox/status"
)

// originLimits are Origin's points a minute, by token type.
var originLimits = map[string]int{auth.User: 600, auth.Installation: 3000, auth.App: 6000}

var errOverBudget = status.ResourceExhausted.Errorf("Rate limit exceeded")

// budgets counts each principal's points. Without a limit it reports Origin's,
// and starts a new window whenever one runs out.
type budgets struct {
	limit   int
	mu      sync.Mutex
	windows map[string]*window
}

type window struct {
	limit, used int
	ends        time.Time
}

// window returns p's present window. The lock must be held.
func (b *budgets) window(p *auth.Principal) *window {
	key := strings.Join(p.Types, " ") + " " + p.Actor().ID()
	if w := b.windows[key]; w == nil || time.Now().After(w.ends) {
		b.windows[key] = &window{limit: cmp.Or(b.limit, originLimits[p.Types[0]]), ends: time.Now().Add(time.Minute)}
	}
	return b.windows[key]
}

func (b *budgets) charge(p *auth.Principal, points int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	w := b.window(p)
	if w.used == 0 || b.limit == 0 && w.used+points >= w.limit {
		w.used, w.ends = 0, time.Now().Add(time.Minute)
	}
	if w.used += points; w.used > w.limit {
		w.used = w.limit
		return errOverBudget
	}
	return nil
}

func (b *budgets) state(p *auth.Principal) window {
	b.mu.Lock()
	defer b.mu.Unlock()
	return *b.window(p)
}

func (w window) setHeaders(h http.Header, outcome error) {
	h.Set("X-RateLimit-Limit", strconv.Itoa(w.limit))
	h.Set("X-RateLimit-Remaining", strconv.Itoa(w.limit-w.used))
	h.Set("X-RateLimit-Used", strconv.Itoa(w.used))
	h.Set("X-RateLimit-Reset", strconv.FormatInt(time.Now().Add(time.Minute).Unix(), 10))
	h.Set("X-RateLimit-Resource", "core")
	if errors.Is(outcome, errOverBudget) {
		h.Set("Retry-After", strconv.Itoa(min(max(int(time.Until(w.ends).Seconds())+1, 2), 60)))
	}
}

func getRateLimit(c *call) (reply, error) {
	w := c.budgets.state(c.principal)
	core := object{"limit": w.limit, "remaining": w.limit - w.used, "reset": w.ends.Unix(), "used": w.used}
	return object{"resources": object{"core": core}, "rate": core}, nil
}
