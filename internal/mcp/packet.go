package mcp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/go-faster/jx"
	"github.com/segmentio/asm/utf8"

	"origin-mcp/internal/wire"
)

// The limits on what a client may send.
const (
	// MaxPacket is in bytes, and is the transports' to enforce.
	MaxPacket = 8 << 20
	MaxDepth  = 64
	MaxBatch  = 20
)

// A Packet is what a client sends at one time: a message, or a batch of them.
// It points into the bytes that it was parsed from.
type Packet struct {
	messages []message
	batch    bool
	// unreadable is set if there are no messages to answer one by one.
	unreadable *Error
}

// A message holds the members that matter, each as JSON and nil if absent.
type message struct {
	jsonrpc, id, method, result, failure jx.Raw
	// The members of params.
	name, arguments, cursor, protocolVersion, requestID jx.Raw
	capabilities, requestState, inputResponses          jx.Raw
	// The members of params._meta.
	metaVersion, metaCapabilities, traceparent, progressToken jx.Raw

	// repeated marks a member given twice, which a gateway in front of this
	// server might read the other way.
	repeated  bool
	badParams bool

	// answer is the person's, to a question that the call raised.
	answer *Answer

	// A Stream sets these on a call.
	stream *Stream
	ctx    context.Context
	cancel context.CancelFunc
}

var errBatchTooLong = errors.New("batch too long")

// Parse reads data in one pass. Whatever is wrong with it is reported when the
// packet is answered.
func Parse(data []byte) Packet {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if !utf8.Valid(data) {
		return Packet{unreadable: badRequest(CodeParse, "the message is not valid UTF-8")}
	}
	if tooDeep(data) {
		return Packet{unreadable: badRequest(CodeInvalidRequest, "the message nests deeper than %d levels", MaxDepth)}
	}

	d := jx.GetDecoder()
	defer jx.PutDecoder(d)
	d.ResetBytes(data)
	p := Packet{batch: d.Next() == jx.Array}
	var err error
	if p.batch {
		err = d.Arr(p.read)
	} else {
		err = p.read(d)
	}
	switch {
	case errors.Is(err, errBatchTooLong):
		return Packet{unreadable: badRequest(CodeInvalidRequest, "a batch holds at most %d messages", MaxBatch)}
	case err != nil:
		return Packet{unreadable: badRequest(CodeParse, "the message is not valid JSON: %.200v", err)}
	case d.Skip() != io.EOF: //nolint:errorlint // Only the bare EOF means that no value began.
		return Packet{unreadable: badRequest(CodeParse, "there is data after the JSON message")}
	case len(p.messages) == 0:
		return Packet{unreadable: badRequest(CodeInvalidRequest, "the batch is empty")}
	}
	return p
}

// ID returns the id for an error about the whole packet, or nil if it has none.
func (p *Packet) ID() []byte {
	if p.batch || len(p.messages) == 0 {
		return nil
	}
	return p.messages[0].replyID()
}

// CallsTool reports whether answering the packet may take a while.
func (p *Packet) CallsTool() bool {
	return slices.ContainsFunc(p.messages, func(m message) bool { return m.callsTool() })
}

func (p *Packet) read(d *jx.Decoder) error {
	if len(p.messages) == MaxBatch {
		return errBatchTooLong
	}
	p.messages = append(p.messages, message{})
	if d.Next() != jx.Object {
		return d.Skip()
	}
	return d.ObjBytes(p.messages[len(p.messages)-1].readMember)
}

func (m *message) readMember(d *jx.Decoder, key []byte) error {
	switch string(key) {
	case "jsonrpc":
		return m.keep(d, &m.jsonrpc)
	case "id":
		return m.keep(d, &m.id)
	case "method":
		return m.keep(d, &m.method)
	case "result":
		return m.keep(d, &m.result)
	case "error":
		return m.keep(d, &m.failure)
	case "params":
		return m.descend(d, m.readParam)
	}
	return d.Skip()
}

func (m *message) readParam(d *jx.Decoder, key []byte) error {
	if d.Next() == jx.Null {
		return d.Skip()
	}
	switch string(key) {
	case "name":
		return m.keep(d, &m.name)
	case "arguments":
		return m.keep(d, &m.arguments)
	case "cursor":
		return m.keep(d, &m.cursor)
	case "protocolVersion":
		return m.keep(d, &m.protocolVersion)
	case "requestId":
		return m.keep(d, &m.requestID)
	case "capabilities":
		return m.keep(d, &m.capabilities)
	case "requestState":
		return m.keep(d, &m.requestState)
	case "inputResponses":
		return m.keep(d, &m.inputResponses)
	case "_meta":
		return m.descend(d, m.readMeta)
	}
	return d.Skip()
}

func (m *message) readMeta(d *jx.Decoder, key []byte) error {
	switch string(key) {
	case versionKey:
		return m.keep(d, &m.metaVersion)
	case capabilitiesKey:
		return m.keep(d, &m.metaCapabilities)
	case "progressToken":
		return m.keep(d, &m.progressToken)
	case "traceparent":
		return m.keep(d, &m.traceparent)
	}
	return d.Skip()
}

func (m *message) keep(d *jx.Decoder, member *jx.Raw) (err error) {
	m.repeated = m.repeated || *member != nil
	d.Next() // Passes over white space, which Raw would keep.
	*member, err = d.Raw()
	return err
}

// descend reads the members of what should be an object or null.
func (m *message) descend(d *jx.Decoder, member func(*jx.Decoder, []byte) error) error {
	next := d.Next()
	if next == jx.Object {
		return d.ObjBytes(member)
	}
	m.badParams = m.badParams || next != jx.Null
	return d.Skip()
}

// check reports what keeps the message from being JSON-RPC.
func (m *message) check() *Error {
	switch {
	case string(text(m.jsonrpc)) != "2.0":
		return badRequest(CodeInvalidRequest, `a message must be an object with "jsonrpc":"2.0"`)
	case m.repeated:
		return badRequest(CodeInvalidRequest, "a member of the message appears twice")
	case m.isResponse():
		return nil
	case len(text(m.method)) == 0:
		return badRequest(CodeInvalidRequest, "method must be a string, such as tools/list")
	case m.id != nil && m.replyID() == nil:
		return badRequest(CodeInvalidRequest, "id must be a string or an integer")
	}
	return nil
}

func (m *message) isResponse() bool {
	return m.method == nil && (m.result != nil || m.failure != nil)
}

func (m *message) is(method string) bool { return string(text(m.method)) == method }

func (m *message) callsTool() bool { return m.id != nil && m.is(methodCall) }

// replyID returns the id as it was written, or nil if it is not a valid one.
func (m *message) replyID() []byte {
	if isID(m.id) {
		return m.id
	}
	return nil
}

// isID reports whether value is a string or an integer.
func isID(value jx.Raw) bool {
	return len(value) > 0 && (value[0] == '"' || len(bytes.TrimLeft(value, "-0123456789")) == 0)
}

// text returns what a JSON string says, and nil for any other value.
func text(value jx.Raw) []byte {
	said, _ := wire.Unquote(value)
	return said
}

// tooDeep reports whether data nests past MaxDepth. Few messages have that
// many brackets at all, and counting them is nearly free.
func tooDeep(data []byte) bool {
	if bytes.Count(data, []byte("{"))+bytes.Count(data, []byte("[")) <= MaxDepth {
		return false
	}
	depth := 0
	for i := 0; i < len(data) && depth <= MaxDepth; i++ {
		switch data[i] {
		case '"':
			end := wire.ClosingQuote(data[i+1:])
			if end < 0 {
				return false // Parsing will say what is wrong.
			}
			i += 1 + end
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
	}
	return depth > MaxDepth
}
