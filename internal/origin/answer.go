package origin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/wire"
)

// MaxReply is the most that Origin may send in answer to one request, counted
// after decompression.
const MaxReply = 32 << 20

var errTooLarge = errors.New("too large")

// An answer is a response that has been read whole, into a pooled buffer.
type answer struct {
	status int
	header http.Header
	body   *wire.Writer
	// place is the one that the answer holds among large replies, if any.
	place chan struct{}
}

func (a answer) release() {
	if a.body.Release(); a.place != nil {
		<-a.place
	}
}

// receive reads a response, and returns it if it is a success.
func (s *Session) receive(ctx context.Context, response *http.Response) (answer, error) {
	a := answer{status: response.StatusCode, header: response.Header, body: wire.GetWriter()}
	var failure *fault.Failure
	switch err := s.read(ctx, response, &a); {
	case errors.Is(err, errTooLarge):
		failure = unreadable("Origin's reply is larger than %d MiB; ask for less", MaxReply>>20)
	case err != nil:
		failure = connectionFailure(ctx, err)
	case a.status/100 != 2:
		failure = a.refusal()
	default:
		return a, nil
	}
	a.release()
	return answer{}, a.identify(failure)
}

// read takes a place in the caller's lane each time that the reply proves larger.
func (s *Session) read(ctx context.Context, response *http.Response, into *answer) (err error) {
	if response.ContentLength > MaxReply {
		return errTooLarge
	}
	if err = fill(into.body, response, largeReply); !errors.Is(err, errTooLarge) {
		return err
	}
	lane := s.client.lanes.of(s.token())
	if took, err := s.permit.enter(ctx, lane.large); err != nil {
		return err
	} else if took {
		into.place = lane.large
	}
	if err = fill(into.body, response, hugeReply); !errors.Is(err, errTooLarge) {
		return err
	}
	if err = s.permit.obtain(ctx, lane); err != nil {
		return err
	}
	if response.ContentLength < 0 {
		into.body.Expect(wire.MaxPooled) // At once, so that no buffers of the sizes between are kept.
	}
	return fill(into.body, response, MaxReply)
}

// fill reads on to the end of the body, unless it has more than limit bytes.
func fill(body *wire.Writer, response *http.Response, limit int) error {
	if response.ContentLength > int64(limit) {
		return errTooLarge
	}
	// With a byte to spare, the read that finds the end needs no more room.
	body.Expect(max(int(response.ContentLength)+1, bytes.MinRead))
	for len(body.Buf) <= limit {
		if len(body.Buf) == cap(body.Buf) {
			body.Expect(min(2*len(body.Buf), limit+1))
		}
		n, err := response.Body.Read(body.Buf[len(body.Buf):cap(body.Buf)])
		if body.Buf = body.Buf[:len(body.Buf)+n]; errors.Is(err, io.EOF) && len(body.Buf) <= limit {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	return errTooLarge
}

func (a answer) decode(operation *Operation, reply wire.Decoder) error {
	if err := operation.decode(a.body.Buf, reply); err != nil {
		return a.identify(unreadable("Origin's reply to %s (HTTP %d) is not the JSON that its API describes: %.200v", operation.ID, a.status, err))
	}
	return nil
}

// decode fills reply from the body of a success.
func (o *Operation) decode(body []byte, reply wire.Decoder) error {
	switch body = bytes.Trim(body, " \t\r\n"); {
	case o.NoContent && len(body) == 0:
		body = []byte("{}")
	case o.BareArray != "" && bytes.HasPrefix(body, []byte("[")):
		body = fmt.Appendf(nil, `{"%s":%s}`, o.BareArray, body)
	}
	return wire.Unmarshal(body, reply)
}

// identify gives the failure Origin's request ID, if it has none yet.
func (a answer) identify(failure *fault.Failure) error {
	if failure.RequestID == "" {
		failure.RequestID = a.header.Get("X-Request-Id")
	}
	return failure
}
