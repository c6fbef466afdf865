package chain

import (
	"strings"

	"origin-mcp/internal/auth/token"
)

// maxName is the length of Origin's longest names.
const maxName = 100

// loggable returns an owner's or repository's name, unless the argument holds
// some other text, which has no place in the log.
func loggable(name, secret string) string {
	foreign := func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '-' && r != '_' && r != '.'
	}
	if len(name) > maxName || strings.ContainsFunc(name, foreign) || token.IsAPIKey(name) || name != "" && name == secret {
		return "?"
	}
	return name
}

// chooseTraceparent returns the message's own, else the transport's, passing
// over one that is not a W3C trace context.
func chooseTraceparent(message, transport string) string {
	switch {
	case validTraceparent(message):
		return message
	case validTraceparent(transport):
		return transport
	}
	return ""
}

// validTraceparent checks for version-traceid-spanid-flags in lower-case hex.
func validTraceparent(s string) bool {
	if len(s) != 55 || s[2] != '-' || s[35] != '-' || s[52] != '-' || strings.Count(s, "-") != 3 {
		return false
	}
	version, trace, span := s[:2], s[3:35], s[36:52]
	return strings.Trim(s, "-0123456789abcdef") == "" &&
		version != "ff" && strings.Trim(trace, "0") != "" && strings.Trim(span, "0") != ""
}
