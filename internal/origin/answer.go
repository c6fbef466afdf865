package origin

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"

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
	// lane is set if the answer holds a place in one.
	lane lane
}

func (a answer) release() {
	a.body.Release()
	a.lane.leave()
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

func (s *Session) read(ctx context.Context, response *http.Response, into *answer) error {
	if response.ContentLength > MaxReply {
		return errTooLarge
	}
	if response.ContentLength <= largeReply {
		into.body.Widen()
		if err := fill(into.body, response, largeReply); !errors.Is(err, errTooLarge) {
			return err
		}
	}
	lane := s.client.lanes.of(s.token())
	if err := lane.enter(ctx); err != nil {
		return err
	}
	into.lane = lane
	into.body.Widen()
	return fill(into.body, response, MaxReply)
}

// fill reads on to the end of the body, or until it has more than limit bytes.
func fill(body *wire.Writer, response *http.Response, limit int) error {
	// With room to spare, the read that finds the end needs no more.
	buffer := bytes.NewBuffer(slices.Grow(body.Buf, int(response.ContentLength)+1+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(response.Body, int64(limit+1-len(body.Buf))))
	if body.Buf = buffer.Bytes(); len(body.Buf) > limit {
		return errTooLarge
	}
	return err
}

// decode fills reply and releases the answer.
func (a answer) decode(operation *Operation, reply wire.Decoder) error {
	defer a.release()
	body := bytes.Trim(a.body.Buf, " \t\r\n")
	switch {
	case operation.NoContent && len(body) == 0:
		body = []byte("{}")
	case operation.BareArray != "" && bytes.HasPrefix(body, []byte("[")):
		body = fmt.Appendf(nil, `{"%s":%s}`, operation.BareArray, body)
	}
	if err := wire.Unmarshal(body, reply); err != nil {
		return a.identify(unreadable("Origin's reply to %s (HTTP %d) is not the JSON that its API describes: %.200v", operation.ID, a.status, err))
	}
	return nil
}

// identify gives the failure Origin's request ID, if it has none yet.
func (a answer) identify(failure *fault.Failure) error {
	if failure.RequestID == "" {
		failure.RequestID = a.header.Get("X-Request-Id")
	}
	return failure
}
