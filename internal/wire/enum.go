package wire

import "strings"

// Enum returns an enum's value, or "" for the protobuf name, such as
// PULL_REQUEST_COMMENT_SIDE_UNSPECIFIED, that Origin sends when it is unset.
func Enum(value string) string {
	if strings.HasSuffix(value, "_UNSPECIFIED") {
		return ""
	}
	return value
}
