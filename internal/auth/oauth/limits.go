package oauth

import (
	"cmp"
	"net/http"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/labstack/echo/v4"
	"golang.org/x/time/rate"

	"origin-mcp/internal/auth/limit"
)

const (
	requestInterval, requestBurst = time.Second / 20, 200
	// Each sign-in leaves a record of its receipt, so one person's must be few.
	signInInterval, signInBurst = 10 * time.Second, 100

	maxBuckets = 10_000
)

var errTooMany = &problem{http.StatusTooManyRequests, "temporarily_unavailable", "There have been too many requests. Try again shortly."}

// A rateLimit allows each key a burst, and then one more every interval.
type rateLimit struct {
	interval time.Duration
	burst    int
	buckets  *lru.Cache[string, *rate.Limiter]
}

func newRateLimit(interval time.Duration, burst int) rateLimit {
	buckets, _ := lru.New[string, *rate.Limiter](maxBuckets) // Only a size below 1 fails.
	return rateLimit{interval, burst, buckets}
}

func (l rateLimit) charge(key string) error {
	bucket, ok := l.buckets.Get(key)
	if !ok {
		bucket = rate.NewLimiter(rate.Every(l.interval), l.burst)
		l.buckets.Add(key, bucket)
	}
	if !bucket.Allow() {
		return errTooMany
	}
	return nil
}

// chargeRequest counts a request against the grant that it has proved to hold or,
// with none, against its address. Behind a proxy all share one address, and a flood
// must not stop those who are signed in from staying so.
func (s *Server) chargeRequest(c echo.Context, grantID string) error {
	return s.requests.charge(cmp.Or(grantID, limit.Network(c.Request().RemoteAddr).String()))
}

func (s *Server) limitByAddress(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if err := s.chargeRequest(c, ""); err != nil {
			return err
		}
		return next(c)
	}
}
