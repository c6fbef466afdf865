package streamable

import (
	"errors"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"origin-mcp/internal/auth/limit"
	"origin-mcp/internal/mcp"
	"origin-mcp/internal/origin/token"
	"origin-mcp/internal/tool/catalog"
	"origin-mcp/internal/wire"
)

// field returns the header with the given canonical name. One that is repeated
// is joined, so that no check passes on the strength of one of its values.
func field(r *http.Request, name string) string { return strings.Join(r.Header[name], ", ") }

func tooLarge() *mcp.Error {
	return mcp.Refusal(http.StatusRequestEntityTooLarge, "the request is larger than %d MiB", mcp.MaxPacket>>20)
}

// cover takes the slots for a request of size bytes.
func cover(ticket *limit.Ticket[token.Hash], size int) *mcp.Error {
	switch err := ticket.Cover(size); {
	case errors.Is(err, limit.ErrCaller):
		return mcp.Refusal(http.StatusTooManyRequests, "this token has too many calls in flight (--max-calls-per-token); wait for some to end")
	case err != nil:
		return mcp.Refusal(http.StatusServiceUnavailable, "the server has too many calls in flight (--max-calls); try again shortly")
	}
	return nil
}

// minRead is the least room that a read is given.
const minRead = 512

// readBody reads the request's body, taking slots before it takes memory.
func readBody(r *http.Request, body *wire.Writer, ticket *limit.Ticket[token.Hash]) *mcp.Error {
	for ended := false; ; {
		size := max(int(r.ContentLength), len(body.Buf))
		if refusal := cover(ticket, size); refusal != nil || ended {
			return refusal
		}
		body.Expect(size + minRead)
		buf := body.Buf
		n, err := r.Body.Read(buf[len(buf):cap(buf)])
		body.Buf = buf[:len(buf)+n]
		switch {
		case len(body.Buf) > mcp.MaxPacket:
			return tooLarge()
		case errors.Is(err, io.EOF):
			ended = true
		case errors.Is(err, os.ErrDeadlineExceeded):
			return mcp.Refusal(http.StatusRequestTimeout, "the request's body took too long to arrive (--read-timeout)")
		case err != nil:
			return mcp.Refusal(http.StatusBadRequest, "the request's body is cut short or malformed")
		}
	}
}

// narrow applies the headers by which a request gives up tools.
func narrow(view *catalog.View, r *http.Request, readOnly bool) *mcp.Error {
	for _, value := range r.Header["X-Mcp-Readonly"] {
		on, err := strconv.ParseBool(strings.ToLower(value))
		if err != nil { // A guess could hand out the tools that write.
			return mcp.Refusal(http.StatusBadRequest, "the X-MCP-Readonly header must be true or false, not %.20q", value)
		}
		readOnly = readOnly || on
	}
	for _, name := range []string{"X-Mcp-Toolsets", "X-Mcp-Tools", "X-Mcp-Exclude-Tools"} {
		// A client fills a header from a variable, which may be unset.
		if values := r.Header[name]; values != nil && strings.Trim(strings.Join(values, ""), ", \t") == "" {
			return mcp.Refusal(http.StatusBadRequest, "the %s header is empty: give it names, or leave it out", name)
		}
	}
	err := view.Narrow(catalog.Selection{
		Toolsets: r.Header["X-Mcp-Toolsets"],
		Tools:    r.Header["X-Mcp-Tools"],
		Exclude:  r.Header["X-Mcp-Exclude-Tools"],
		ReadOnly: readOnly,
	})
	if err != nil {
		return mcp.Refusal(http.StatusBadRequest, "in the X-MCP headers: %v", err)
	}
	return nil
}
