package remote

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
)

// The framing of gitprotocol-common(5).
const (
	headerSize = 4
	flush      = "0000"
	delimiter  = "0001"
)

// The first byte of a packet says which band it is in, once they are in use.
const (
	bandData     = 1
	bandProgress = 2
	bandError    = 3
)

var errMalformed = errors.New("the reply is not in git's protocol")

func appendLine(body []byte, line string) []byte {
	return fmt.Appendf(body, "%04x%s\n", headerSize+len(line)+1, line)
}

// packets yields each payload, which is valid until the next. It leaves out
// flushes and delimiters, but fails unless the stream ends with a flush.
func packets(stream io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		reader, buffer, flushed := bufio.NewReader(stream), make([]byte, 1<<16), false
		for {
			_, err := io.ReadFull(reader, buffer[:headerSize])
			if errors.Is(err, io.EOF) && flushed {
				return
			}
			size, invalid := strconv.ParseUint(string(buffer[:headerSize]), 16, 16)
			if err == nil && invalid != nil {
				err = errMalformed
			}
			if flushed = size == 0; err == nil && size <= headerSize {
				continue
			}
			if err == nil {
				_, err = io.ReadFull(reader, buffer[headerSize:size])
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(buffer[headerSize:size], nil) {
				return
			}
		}
	}
}
