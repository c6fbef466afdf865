package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"origin-mcp/internal/tool"
	"origin-mcp/internal/upstream"
	"origin-mcp/internal/wire"
)

var errNotGenerated = errors.New("the generated tools are not linked in yet")

func generatedTools(ToolFlags, http.RoundTripper) ([]tool.Tool, error) { return nil, errNotGenerated }

// A Budget is a caller's rate-limit points for the current minute.
type Budget struct {
	Limit, Remaining int64
}

// Decode implements wire.Decoder.
func (*Budget) Decode(r *wire.Reader) { r.Skip() }

// Budget asks Origin for a token's points, which costs none and so also serves
// to check the token.
func (s *Server) Budget(ctx context.Context, token string) (budget Budget, err error) {
	err = s.signIn.Session(token, "").Do(ctx, &upstream.Request{
		Operation: &upstream.Operation{ID: "GetRateLimit", Safe: true},
		Build: func(server string, _ io.Reader) (*http.Request, error) {
			return http.NewRequest(http.MethodGet, server+"v1/origin/rate_limit", nil)
		},
	}, &budget)
	return budget, err
}

func (s *Server) mint(context.Context, string, string) (string, time.Time, error) {
	return "", time.Time{}, errNotGenerated
}
