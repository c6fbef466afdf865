package origin

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"origin-mcp/internal/fault"
)

// net/http sends a request again when it wrote none of it, or when HTTP/2 says
// that it went unprocessed. That is right for a write too. But it does the same
// after a reset with PROTOCOL_ERROR, which a gateway may send once Origin has
// acted, and it does not tell a request why. So those resets are counted, and no
// write is sent again if there has been one since it began.
var protocolResets atomic.Int64

func countHTTP2Error(kind string) {
	if kind == "recv_rststream_PROTOCOL_ERROR" {
		protocolResets.Add(1)
	}
}

var errReset = errors.New("its HTTP/2 stream was reset")

// A delivery follows one write through net/http's attempts at it.
type delivery struct {
	resetsBefore int64
	// connected says that the latest attempt got as far as a connection.
	connected atomic.Bool
	stop      context.CancelCauseFunc
}

// follow returns req as part of a delivery, which must be stopped in the end.
func follow(req *http.Request) (*http.Request, *delivery) {
	ctx, stop := context.WithCancelCause(req.Context())
	d := &delivery{resetsBefore: protocolResets.Load(), stop: stop}
	return req.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { d.advance(false) },
		GotConn: func(httptrace.GotConnInfo) { d.advance(true) },
	})), d
}

func (d *delivery) advance(connected bool) {
	if d.connected.Load() && protocolResets.Load() != d.resetsBefore {
		d.stop(errReset)
		return
	}
	d.connected.Store(connected)
}

// failure interprets the round trip's error. A write that never had a
// connection cannot have been applied.
func (d *delivery) failure(ctx context.Context, err error) *fault.Failure {
	failure := connectionFailure(ctx, err)
	failure.MayHaveApplied = d.connected.Load()
	return failure
}
