package wire

import (
	"math/bits"
	"slices"
	"sync"
)

// Pooled buffers are in classes, each twice the size of the last, so that a call
// which waits, for Origin or for its client, holds little more than it needs.
// The last keeps one huge message from pinning its memory for good.
const (
	smallest = 16 << 10
	classes  = 10
	// MaxPooled is the size of the last.
	MaxPooled = smallest << (classes - 1)
)

var pools [classes]sync.Pool

// classOf returns the first class that has room for size bytes, or else classes or more.
func classOf(size int) int { return bits.Len(uint(max(size-1, 0) / smallest)) }

// GetWriter returns an empty Writer from a pool.
func GetWriter() *Writer {
	if w, ok := pools[0].Get().(*Writer); ok {
		return w
	}
	return new(Writer)
}

// Expect makes room for size bytes in all, from a pool if it can.
func (w *Writer) Expect(size int) {
	if size <= cap(w.Buf) {
		return
	}
	class := classOf(size)
	if class == 0 || class >= classes {
		w.Buf = slices.Grow(w.Buf, size-len(w.Buf))
		return
	}
	spare, ok := pools[class].Get().(*Writer)
	if !ok || cap(spare.Buf) < size {
		// As large as its class, so that it serves whoever takes it next.
		spare = &Writer{Buf: make([]byte, 0, smallest<<class)}
	}
	w.Buf, spare.Buf = append(spare.Buf, w.Buf...), w.Buf
	spare.Release()
}

// Release recycles a Writer. Neither it nor its Buf may be used afterwards.
func (w *Writer) Release() {
	if class := classOf(cap(w.Buf)); class < classes {
		w.Buf = w.Buf[:0]
		pools[class].Put(w)
	}
}
