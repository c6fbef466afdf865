package result

import (
	"bytes"
	"encoding/json"

	fastutf8 "github.com/segmentio/asm/utf8"

	"origin-mcp/internal/tool/hidden"
)

// replacement stands for bytes that are not UTF-8.
var replacement = []byte("\uFFFD")

// Safe returns a JSON object as valid UTF-8 that hides nothing: see
// [hidden.Reveal]. Ordinary text comes back as it is, uncopied. arguments are
// those of the call.
func Safe(object, arguments []byte) []byte {
	switch encoding := fastutf8.Validate(object); {
	case encoding.IsASCII():
		return object
	case !encoding.IsUTF8():
		object = bytes.ToValidUTF8(object, replacement)
	}
	if !hidden.In(object) {
		return object
	}
	var asked struct{ StartLine json.Number }
	_ = json.Unmarshal(arguments, &asked) // Without one, a text starts at its start.
	firstLine, _ := asked.StartLine.Float64()
	return hidden.Reveal(object, int(firstLine))
}
