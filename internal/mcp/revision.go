package mcp

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"origin-mcp/internal/wire"
)

const (
	// modernVersion has no handshake: every request carries its own _meta.
	modernVersion = "2026-07-28"
	// batchVersion is the only one with batches, and is assumed of a client
	// that names none.
	batchVersion = "2025-03-26"

	versionKey      = "io.modelcontextprotocol/protocolVersion"
	capabilitiesKey = "io.modelcontextprotocol/clientCapabilities"
)

// legacyVersions begin with initialize. The newest is first.
var legacyVersions = []string{"2025-11-25", "2025-06-18", batchVersion, "2024-11-05"}

var supportedVersions = wire.Raw(`["` + modernVersion + `","` + strings.Join(legacyVersions, `","`) + `"]`)

// A Header is what the transport says about a packet.
type Header struct {
	// Version is the MCP-Protocol-Version header, or on a stream the version
	// that initialize settled on.
	Version string
	// Method and Name are the Mcp-Method and Mcp-Name headers.
	Method, Name string
	// stream marks a transport without headers.
	stream bool
}

// revision reports whether a request is to be answered in the modern revision,
// having checked what that revision demands, in the order that it prescribes.
func (h *Header) revision(m *message) (modern bool, refusal *Error) {
	if m.metaVersion == nil && h.Version != modernVersion {
		return false, h.checkVersion()
	}
	version := text(m.metaVersion)
	if version == nil || m.metaCapabilities.Type() != jx.Object {
		return true, badRequest(CodeInvalidParams, "params._meta must hold %q, a string, and %q, an object", versionKey, capabilitiesKey)
	}
	if refusal := h.checkMirrors(m); refusal != nil {
		return true, refusal
	}
	switch {
	case string(version) == modernVersion:
		return true, nil
	case slices.Contains(legacyVersions, string(version)):
		return false, nil
	}
	return true, unsupported(string(version))
}

func (h *Header) checkVersion() *Error {
	if h.Version == "" || h.Version == modernVersion || slices.Contains(legacyVersions, h.Version) {
		return nil
	}
	return unsupported(h.Version)
}

// checkMirrors checks the headers that repeat the body for gateways to route by.
func (h *Header) checkMirrors(m *message) *Error {
	mismatch := func(header string, want []byte) *Error {
		return badRequest(CodeHeaderMismatch, "the %s header must be %.100q, as in the body", header, want)
	}
	switch {
	case h.stream:
		return nil
	case h.Version != string(text(m.metaVersion)):
		return mismatch("MCP-Protocol-Version", text(m.metaVersion))
	case !m.is(h.Method):
		return mismatch("Mcp-Method", text(m.method))
	case m.is(methodCall) && decodeHeader(h.Name) != string(text(m.name)):
		return mismatch("Mcp-Name", text(m.name))
	}
	return nil
}

// decodeHeader undoes the =?base64?…?= spelling of a header's value.
func decodeHeader(value string) string {
	encoded, opened := strings.CutPrefix(value, "=?base64?")
	encoded, closed := strings.CutSuffix(encoded, "?=")
	if opened && closed {
		if decoded, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return string(decoded)
		}
	}
	return value
}

func unsupported(version string) *Error {
	refusal := badRequest(CodeUnsupportedVersion, "unsupported protocol version %.40q; this server speaks %s", version, supportedVersions)
	refusal.requested = version
	return refusal
}

// negotiate returns the version with which initialize is answered.
func negotiate(m *message) string {
	return legacyVersions[max(0, slices.Index(legacyVersions, string(text(m.protocolVersion))))]
}
