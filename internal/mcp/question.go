package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"origin-mcp/internal/wire"
)

// answerKey names both the one question and its one field.
const answerKey = "confirm"

// A question asks the person for a yes or no, by elicitation.
type question struct {
	message string
	// state comes back with the answer.
	state string
}

// Ask returns what [Tools.Call] returns to have the person asked for a yes or no.
// The call is then made again, with the [Answer] and its state.
func Ask(message, state string) *Error {
	return &Error{Message: "the person must be asked", question: &question{message, state}}
}

// An Answer is a person's, as the client reports it.
type Answer struct {
	// State was given to [Ask], unless the client has tampered with it.
	State string
	Yes   bool
}

// Answer returns the answer that the call carries, or nil.
func (c *Call) Answer() *Answer {
	if c.message == nil {
		return nil
	}
	return c.message.answer
}

// CannotAsk returns the reason why [Ask] would reach nobody, or nil.
func (c *Call) CannotAsk() *Error {
	const reason = "this server asks a person before it runs %.100s (--confirm server), but %s"
	switch m := c.message; {
	case m == nil:
		return InvalidParams(fmt.Sprintf(reason, c.Name, "there is no client to ask"))
	case c.modern && !canElicit(m.metaCapabilities):
		return badRequest(CodeMissingCapability, reason, c.Name, "this client does not declare form elicitation")
	case !c.modern && m.stream == nil:
		return InvalidParams(fmt.Sprintf(reason, c.Name, "over HTTP that takes MCP "+modernVersion+", which this client does not use"))
	case !c.modern && !m.stream.elicits.Load():
		return InvalidParams(fmt.Sprintf(reason, c.Name, "this client does not declare form elicitation"))
	}
	return nil
}

// canElicit reports whether a client with these capabilities shows forms.
func canElicit(capabilities []byte) bool {
	var declared struct {
		Modes map[string]json.RawMessage `json:"elicitation"`
	}
	return json.Unmarshal(capabilities, &declared) == nil && declared.Modes != nil && (len(declared.Modes) == 0 || declared.Modes["form"] != nil)
}

// writeRequest writes the members that both revisions' requests have. The field
// is required, because some clients accept an empty form unseen.
func (q *question) writeRequest(out *wire.Writer) {
	out.Key("method").String("elicitation/create")
	out.Key("params").BeginObject()
	out.Key("message").String(strings.ToValidUTF8(q.message, "\uFFFD"))
	out.Key("requestedSchema").Raw(`{"type":"object","properties":{"` + answerKey + `":{"type":"boolean","title":"Go ahead"}},"required":["` + answerKey + `"]}`)
	out.EndObject()
}

// writeResult writes the members of a modern result that asks the question.
func (q *question) writeResult(out *wire.Writer) {
	out.Key("requestState").String(q.state)
	out.Key("inputRequests").BeginObject()
	out.Key(answerKey).BeginObject()
	q.writeRequest(out)
	out.EndObject()
	out.EndObject()
}

// saysYes reads an elicitation's result. Only an accepted true is a yes.
func saysYes(result []byte) bool {
	var form struct {
		Action  string                     `json:"action"`
		Content map[string]json.RawMessage `json:"content"`
	}
	return json.Unmarshal(result, &form) == nil && form.Action == "accept" && string(form.Content[answerKey]) == "true"
}

// retriedAnswer returns the answer in a modern request, or nil.
func (m *message) retriedAnswer() *Answer {
	if m.inputResponses == nil {
		return nil
	}
	var responses map[string]json.RawMessage
	if json.Unmarshal(m.inputResponses, &responses) != nil || responses[answerKey] == nil {
		return nil
	}
	return &Answer{State: string(text(m.requestState)), Yes: saysYes(responses[answerKey])}
}

// ask puts a question to a legacy client, in the middle of its call.
func (s *Stream) ask(ctx context.Context, q *question) (*Answer, *Error) {
	yes := make(chan bool, 1)
	s.mu.Lock()
	s.asked++
	id := fmt.Sprintf(`"question-%d"`, s.asked)
	s.questions[id] = yes
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.questions, id)
	}()

	s.send(func(out *wire.Writer) {
		beginReply(out, []byte(id))
		q.writeRequest(out)
		out.EndObject()
	})
	select {
	case yes := <-yes:
		return &Answer{State: q.state, Yes: yes}, nil
	case <-ctx.Done():
	case <-s.closed:
	}
	s.notify(methodCancelled, func(params *wire.Writer) { params.Key("requestId").Raw(wire.Raw(id)) })
	return nil, Refusal(http.StatusServiceUnavailable, "nothing was done: the server stopped before the person answered")
}
