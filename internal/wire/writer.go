package wire

import "strconv"

// An Encoder writes itself as one JSON value.
type Encoder interface {
	Encode(*Writer)
}

// A Writer builds compact JSON, putting in the commas itself. The zero value is
// ready to use.
type Writer struct {
	// Buf is what has been written. Callers may append to it directly.
	Buf []byte
}

// separated returns the buffer, with a comma added if a value came last.
func (w *Writer) separated() []byte {
	if n := len(w.Buf); n > 0 {
		if last := w.Buf[n-1]; last != ':' && last != '{' && last != '[' {
			return append(w.Buf, ',')
		}
	}
	return w.Buf
}

// BeginObject writes an opening brace.
func (w *Writer) BeginObject() { w.Buf = append(w.separated(), '{') }

// EndObject writes a closing brace.
func (w *Writer) EndObject() { w.Buf = append(w.Buf, '}') }

// BeginArray writes an opening bracket.
func (w *Writer) BeginArray() { w.Buf = append(w.separated(), '[') }

// EndArray writes a closing bracket.
func (w *Writer) EndArray() { w.Buf = append(w.Buf, ']') }

// Key starts a member. The name is written as it stands, so it must be a
// constant that needs no escaping.
func (w *Writer) Key(name string) *Writer {
	w.Buf = append(append(append(w.separated(), '"'), name...), '"', ':')
	return w
}

// String writes s, escaping only what JSON requires.
func (w *Writer) String(s string) { w.Buf = AppendQuoted(w.separated(), s) }

// Int writes n as a number.
func (w *Writer) Int(n int64) { w.Buf = strconv.AppendInt(w.separated(), n, 10) }

// QuotedInt writes n as a string, which is how Origin takes 64-bit integers.
func (w *Writer) QuotedInt(n int64) {
	w.Buf = append(strconv.AppendInt(append(w.separated(), '"'), n, 10), '"')
}

// Float writes n, which must be finite.
func (w *Writer) Float(n float64) { w.Buf = strconv.AppendFloat(w.separated(), n, 'g', -1, 64) }

// Bool writes b.
func (w *Writer) Bool(b bool) { w.Buf = strconv.AppendBool(w.separated(), b) }

// Raw writes a value that is JSON already; the empty one as null.
func (w *Writer) Raw(value Raw) {
	if value == "" {
		value = "null"
	}
	w.Buf = append(w.separated(), value...)
}

// Encode implements [Encoder].
func (r Raw) Encode(w *Writer) { w.Raw(r) }
