package rest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"

	"origin-mcp/internal/sandbox/status"
)

// reply is what a handler answers with: a value to send as JSON, nil for 204,
// or a whole response.
type reply any

// object is a reply's envelope.
type object map[string]reply

type response struct {
	status      int
	contentType string
	body        []byte
}

const jsonType = "application/json"

func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return out.Bytes(), err
}

func unmarshal[T any](body []byte, into *T) error {
	if err := json.Unmarshal(body, into); err != nil {
		return status.Invalid("body", "%v", err)
	}
	return nil
}

func encode(r reply, err error) (response, error) {
	if whole, ok := r.(response); ok || err != nil {
		return whole, err
	}
	if r == nil {
		return response{status: http.StatusNoContent}, nil
	}
	body, err := marshal(r)
	return response{http.StatusOK, jsonType, body}, err
}

// respond writes what produce returns, or its error as Origin would.
func respond(w http.ResponseWriter, r *http.Request, produce func() (response, error)) {
	requestID := cmp.Or(r.Header.Get("X-Request-Id"), rand.Text())
	w.Header().Set("X-Request-Id", requestID)
	out, err := produce()
	if err != nil {
		out = failure(status.Of(err), requestID)
	}
	if out.contentType != "" {
		w.Header().Set("Content-Type", out.contentType)
	}
	w.WriteHeader(out.status)
	_, _ = w.Write(out.body) // the caller may have left
}

func failure(e *status.Error, requestID string) response {
	const rpc = "type.googleapis.com/google.rpc."
	details := []object{{"@type": rpc + "RequestInfo", "requestId": requestID}}
	if len(e.Violations) > 0 {
		details = append(details, object{"@type": rpc + "BadRequest", "fieldViolations": e.Violations})
	}
	body, _ := marshal(object{"code": e.Code, "message": e.Message, "details": details}) // strings and a number
	return response{e.Code.HTTP(), jsonType, body}
}

// handler serves one operation.
type handler func(*call) (reply, error)

// withBody gives a handler the request's body.
func withBody[T any](handle func(*call, T) (reply, error)) handler {
	return func(c *call) (reply, error) {
		var in T
		if err := unmarshal(c.body, &in); err != nil {
			return nil, err
		}
		return handle(c, in)
	}
}

// show replies with a view of what a step gave, unless the step failed.
func show[T, V any](view func(T) V, value T, err error) (reply, error) {
	if err != nil {
		return nil, err
	}
	return view(value), nil
}

// with adds a member to a reply.
func (o object) with(name string, value reply) object {
	o[name] = value
	return o
}
