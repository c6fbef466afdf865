package chain

import (
	"strings"
)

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
