package oauth

import (
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"origin-mcp/internal/auth/limit"
)

const (
	requestsPerSecond = 20
	requestBurst      = 200
	maxBuckets        = 10_000
)

var errTooMany = &problem{http.StatusTooManyRequests, "temporarily_unavailable", "There have been too many requests. Try again shortly."}

// limits bounds the rate of requests, for each address and for each grant.
type limits struct {
	buckets *lru.Cache[string, *rate.Limiter]
}

func newLimits() *limits {
	buckets, _ := lru.New[string, *rate.Limiter](maxBuckets) // Only a size below 1 fails.
	return &limits{buckets}
}

// charge counts a request against the grant that it has proved to hold or, with
// none, against its address. Behind a proxy all share one address, and a flood
// must not stop those who are signed in from staying so.
func (l *limits) charge(c echo.Context, grantID string) error {
	key := grantID
	if key == "" {
		key = limit.Network(c.Request().RemoteAddr).String()
	}
	bucket, ok := l.buckets.Get(key)
	if !ok {
		bucket = rate.NewLimiter(requestsPerSecond, requestBurst)
		l.buckets.Add(key, bucket)
	}
	if !bucket.Allow() {
		return errTooMany
	}
	return nil
}

func (s *Server) limitByAddress(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.limits.charge(c, ""); err != nil {
			return err
		}
		return next(c)
	}
}
