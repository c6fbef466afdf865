// Package wire reads and writes JSON without reflection. It is the small
// vocabulary in which generated decoders and encoders are written.
package wire

import (
	"errors"
	"strconv"
	"strings"
	"sync"
)

// A Decoder fills itself from the JSON value that a [Reader] is at.
type Decoder interface {
	Decode(*Reader)
}

// Raw is a JSON value that passes through uninterpreted.
type Raw string

// A Reader walks one JSON document, once. Null reads as the zero value of
// every type. The first error sticks and ends every loop, so decoders check
// none themselves. Nothing that a Reader returns, bar a key, points into its
// input, which can therefore be reused at once.
type Reader struct {
	scanner
	// slab holds many short strings in one allocation.
	slab strings.Builder
}

const (
	minSlab = 256
	maxSlab = 16 << 10
)

var readers = sync.Pool{New: func() any { return new(Reader) }}

// Unmarshal decodes data, which must be exactly one JSON object, into v.
func Unmarshal(data []byte, v Decoder) error {
	r := readers.Get().(*Reader)
	defer r.release()
	if r.data = data; r.peek() != '{' {
		return errors.New("not a JSON object")
	}
	v.Decode(r)
	if r.peek(); r.at < len(r.data) {
		return errors.New("data after the JSON object")
	}
	return r.err
}

func (r *Reader) release() {
	if cap(r.scratch) > MaxPooled {
		r.scratch = nil
	}
	r.scanner = scanner{scratch: r.scratch}
	r.slab.Reset()
	readers.Put(r)
}

// Present reports whether the next value is anything but null, and leaves it
// unread.
func (r *Reader) Present() bool { return r.peek() != 'n' }

// Null consumes the next value if it is null, and reports whether it was.
func (r *Reader) Null() bool {
	if r.Present() {
		return false
	}
	r.skip(0)
	return true
}

// Skip passes over the next value.
func (r *Reader) Skip() { r.skip(0) }

// String reads a string.
func (r *Reader) String() string {
	if r.Null() {
		return ""
	}
	return r.keep(r.text())
}

// keep copies b to memory that outlives the input.
func (r *Reader) keep(b []byte) string {
	if len(b) > maxSlab/4 {
		return string(b)
	}
	if r.slab.Cap()-r.slab.Len() < len(b) {
		size := min(max(2*r.slab.Cap(), minSlab, len(b)), maxSlab)
		r.slab.Reset()
		r.slab.Grow(size)
	}
	start := r.slab.Len()
	r.slab.Write(b)
	return r.slab.String()[start:]
}

// Int reads an integer, also from a string, which is how Origin sends those of
// 64 bits.
func (r *Reader) Int() int64 {
	var digits []byte
	switch {
	case r.Null():
		return 0
	case r.peek() != '"':
		digits = r.number()
	default:
		if digits, _ = r.quoted(); len(digits) == 0 {
			return 0
		}
	}
	n, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil {
		r.fail("an integer")
	}
	return n
}

// Float reads a number.
func (r *Reader) Float() float64 {
	if r.Null() {
		return 0
	}
	n, err := strconv.ParseFloat(string(r.number()), 64)
	if err != nil {
		r.fail("a number")
	}
	return n
}

// Bool reads a boolean.
func (r *Reader) Bool() bool {
	word := string(r.word())
	if word != "true" && word != "false" && word != "null" {
		r.fail("true or false")
	}
	return word == "true"
}

// Raw reads any value, without the space between its tokens.
func (r *Reader) Raw() Raw {
	if r.Null() {
		return ""
	}
	start := r.at
	if r.Skip(); r.err != nil {
		return ""
	}
	value := Compact(r.data[start:r.at])
	if value == "" {
		r.fail("valid JSON")
	}
	return value
}

// open consumes the bracket that starts an array or an object, unless the value is null.
func (r *Reader) open(bracket byte) bool {
	if r.take(bracket) {
		return true
	}
	if !r.Null() {
		r.fail(string(bracket))
	}
	return false
}

// FirstItem starts on an array, and reports whether it has an item. The loop's body
// must read or skip one value each time around:
//
//	for more := r.FirstItem(); more; more = r.NextItem() { ... }
func (r *Reader) FirstItem() bool { return r.open('[') && r.more(']', true) }

// NextItem moves to an array's next item, and reports whether there is one.
func (r *Reader) NextItem() bool { return r.more(']', false) }

// FirstKey starts on an object, and returns its first member's name, or nil. A name
// is valid until its value is read or skipped, which the loop's body must do:
//
//	for key := r.FirstKey(); key != nil; key = r.NextKey() {
//		switch string(key) { ... }
//	}
func (r *Reader) FirstKey() []byte {
	if !r.open('{') {
		return nil
	}
	return r.member(true)
}

// NextKey returns the name of an object's next member, or nil after the last.
func (r *Reader) NextKey() []byte { return r.member(false) }
