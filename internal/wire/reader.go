// Package wire reads and writes JSON without reflection. It is the small
// vocabulary in which generated decoders and encoders are written.
package wire

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/go-faster/jx"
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
	json    jx.Decoder
	err     error
	scratch []byte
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
	r.json.ResetBytes(data)
	if r.json.Next() != jx.Object {
		return errors.New("not a JSON object")
	}
	v.Decode(r)
	if r.err != nil {
		return r.err
	}
	if err := r.json.Skip(); err != io.EOF { //nolint:errorlint // Only the bare EOF means that no value began.
		return errors.New("data after the JSON object")
	}
	return nil
}

func (r *Reader) release() {
	r.json.ResetBytes(nil)
	r.err = nil
	r.slab.Reset()
	if cap(r.scratch) > maxPooled {
		r.scratch = nil
	}
	readers.Put(r)
}

func (r *Reader) check(err error) {
	if err != nil && r.err == nil {
		r.err = err
	}
}

// Present reports whether the next value is anything but null, and leaves it
// unread.
func (r *Reader) Present() bool {
	return r.json.Next() != jx.Null
}

// Null consumes the next value if it is null, and reports whether it was.
func (r *Reader) Null() bool {
	if r.Present() {
		return false
	}
	r.check(r.json.Null())
	return true
}

// Skip passes over the next value.
func (r *Reader) Skip() {
	r.check(r.json.Skip())
}

// String reads a string.
func (r *Reader) String() string {
	if r.Null() {
		return ""
	}
	text, err := r.json.StrAppend(r.scratch[:0])
	r.check(err)
	r.scratch = text
	return r.keep(text)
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
	if r.Null() {
		return 0
	}
	if r.json.Next() != jx.String {
		n, err := r.json.Int64()
		r.check(err)
		return n
	}
	digits, err := r.json.StrBytes()
	r.check(err)
	if len(digits) == 0 {
		return 0
	}
	n, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil {
		r.check(fmt.Errorf("%.40q is not an integer", digits))
	}
	return n
}

// Float reads a number.
func (r *Reader) Float() float64 {
	if r.Null() {
		return 0
	}
	n, err := r.json.Float64()
	r.check(err)
	return n
}

// Bool reads a boolean.
func (r *Reader) Bool() bool {
	if r.Null() {
		return false
	}
	b, err := r.json.Bool()
	r.check(err)
	return b
}

// Raw reads any value, without the space between its tokens.
func (r *Reader) Raw() Raw {
	if r.Null() {
		return ""
	}
	value, err := r.json.Raw()
	r.check(err)
	if err != nil {
		return ""
	}
	return Compact(value)
}

// Object starts on an object's members. The loop's body must read or skip one
// value each time around:
//
//	for m := r.Object(); m.Next(); {
//		switch string(m.Key()) { ... }
//	}
func (r *Reader) Object() Members {
	if r.Null() {
		return Members{}
	}
	iter, err := r.json.ObjIter()
	r.check(err)
	return Members{r, iter}
}

// Members iterates over an object.
type Members struct {
	r    *Reader
	iter jx.ObjIter
}

// Next moves to the next member, and reports whether there is one.
func (m *Members) Next() bool {
	if m.r == nil || m.r.err != nil {
		return false
	}
	if m.iter.Next() {
		return true
	}
	m.r.check(m.iter.Err())
	return false
}

// Key returns the current member's name, valid until the next call to Next.
func (m *Members) Key() []byte { return m.iter.Key() }

// Array starts on an array's items, as [Reader.Object] does on members.
func (r *Reader) Array() Items {
	if r.Null() {
		return Items{}
	}
	iter, err := r.json.ArrIter()
	r.check(err)
	return Items{r, iter}
}

// Items iterates over an array.
type Items struct {
	r    *Reader
	iter jx.ArrIter
}

// Next moves to the next item, and reports whether there is one.
func (i *Items) Next() bool {
	if i.r == nil || i.r.err != nil {
		return false
	}
	if i.iter.Next() {
		return true
	}
	i.r.check(i.iter.Err())
	return false
}
