package origin

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/fault"
)

// maxMessage bounds how much of Origin's error text is passed on, in characters.
const maxMessage = 8000

// status is Origin's error body, a google.rpc.Status.
type status struct {
	Code    fault.Code `json:"code"`
	Message string     `json:"message"`
	Details []struct {
		RequestID       string      `json:"requestId"`
		Reason          string      `json:"reason"`
		FieldViolations []violation `json:"fieldViolations"`
		Violations      []violation `json:"violations"`
	} `json:"details"`
}

type violation struct {
	Field       string `json:"field"`
	Subject     string `json:"subject"`
	Description string `json:"description"`
}

func (v violation) String() string {
	if about := cmp.Or(v.Field, v.Subject); about != "" {
		return about + ": " + v.Description
	}
	return v.Description
}

// refusal interprets an answer that is not a success.
func (a answer) refusal() *fault.Failure {
	var body status
	// The code decides: a detail of an unfamiliar shape must not hide it.
	_ = json.Unmarshal(a.body.Buf, &body)
	if body.Code <= 0 || body.Code > fault.Unauthenticated { // A gateway's JSON may repeat the HTTP status.
		return a.foreign()
	}

	failure := &fault.Failure{Code: body.Code}
	reasons := []string{cmp.Or(body.Message, fmt.Sprintf("Origin refused with code %d", body.Code))}
	for _, detail := range body.Details {
		failure.RequestID = cmp.Or(failure.RequestID, detail.RequestID)
		if detail.Reason != "" {
			reasons = append(reasons, detail.Reason)
		}
		for _, v := range append(detail.FieldViolations, detail.Violations...) {
			if !strings.Contains(body.Message, v.String()) {
				reasons = append(reasons, v.String())
			}
		}
	}
	failure.Message = fmt.Sprintf("%.*s", maxMessage, strings.Join(reasons, "; "))
	failure.MayHaveApplied = body.Code.Category() == fault.CategoryUpstreamFailure
	if body.Code == fault.ResourceExhausted {
		a.addRateLimit(failure)
	}
	return failure
}

// addRateLimit says how long to wait, unless the failure is a full quota, which
// waiting does not cure.
func (a answer) addRateLimit(failure *fault.Failure) {
	limit := fault.RateLimit{
		Limit:     a.header.Get("X-Ratelimit-Limit"),
		Remaining: a.header.Get("X-Ratelimit-Remaining"),
		Reset:     a.header.Get("X-Ratelimit-Reset"),
	}
	wait, err := strconv.ParseInt(a.header.Get("Retry-After"), 10, 64)
	if date, dateErr := http.ParseTime(a.header.Get("Retry-After")); dateErr == nil {
		wait = int64(time.Until(date).Seconds()) + 1
	} else if err != nil {
		reset, err := strconv.ParseInt(limit.Reset, 10, 64)
		if err != nil || limit.Remaining != "0" {
			return
		}
		wait = reset - time.Now().Unix()
	}
	failure.RetryAfterSeconds = max(wait, 1)
	failure.Message += fmt.Sprintf("; retry in %d seconds", failure.RetryAfterSeconds)
	if limit != (fault.RateLimit{}) {
		failure.RateLimit = &limit
	}
}

// unreadable returns a failure after which it is unknown what Origin did.
func unreadable(format string, values ...any) *fault.Failure {
	return &fault.Failure{Code: fault.Unknown, Message: fmt.Sprintf(format, values...), MayHaveApplied: true}
}

// PageLoop returns the failure for a page token that leads back to a page
// already read, which a caller would follow for ever.
func PageLoop() error {
	return fault.New(fault.Unknown, "Origin's page tokens go in a loop, so the list cannot be read to its end")
}

// connectionFailure interprets an error from sending a request or reading its
// response.
func connectionFailure(ctx context.Context, err error) *fault.Failure {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &fault.Failure{Code: fault.Unknown, Message: fmt.Sprintf(
			"Origin's certificate is not trusted (%v); for a private CA, set SSL_CERT_FILE to its certificate", err)}
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && (op.Op == "dial" || op.Op == "proxyconnect") {
		return &fault.Failure{Code: fault.Unavailable, Message: fmt.Sprintf("cannot reach Origin: %v", err)}
	}
	failure := &fault.Failure{MayHaveApplied: true}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		failure.Code, failure.Message = fault.DeadlineExceeded, "timed out: Origin did not answer before the deadline (--timeout)"
	case ctx.Err() != nil:
		failure.Code, failure.Message = fault.Cancelled, "the call was cancelled"
	default:
		failure.Code, failure.Message = fault.Unavailable, fmt.Sprintf("the connection to Origin was lost: %.200v", err)
	}
	return failure
}

// redact removes the caller's token from text, in case Origin quoted it.
func (s *Session) redact(text string) string {
	if len(s.token()) < minSecret {
		return text
	}
	return strings.ReplaceAll(text, s.token(), "[token]")
}

// minSecret is the length below which a token cannot be real, and replacing it
// would only garble ordinary words.
const minSecret = 8

// unsent returns the failure for a request whose call ended before its turn came.
func unsent(ctx context.Context) *fault.Failure {
	failure := connectionFailure(ctx, ctx.Err())
	failure.MayHaveApplied = false
	return failure
}
