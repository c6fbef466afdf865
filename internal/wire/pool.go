package wire

import "sync"

const (
	// maxNarrow divides the pooled buffers in two, so that a call does not hold a
	// wide one while it only waits for Origin.
	maxNarrow = 16 << 10
	// maxPooled keeps one huge message from pinning its memory for good.
	maxPooled = 4 << 20
)

var narrow, wide sync.Pool

// GetWriter returns an empty Writer from a pool.
func GetWriter() *Writer {
	if w, ok := narrow.Get().(*Writer); ok {
		return w
	}
	return new(Writer)
}

// Widen moves what has been written to a large buffer, if one is free. It is for
// a Writer that may be about to take a lot.
func (w *Writer) Widen() {
	if cap(w.Buf) > maxNarrow {
		return
	}
	if spare, ok := wide.Get().(*Writer); ok {
		w.Buf, spare.Buf = append(spare.Buf, w.Buf...), w.Buf
		spare.Release()
	}
}

// Expect widens a Writer that is known to take size bytes, if they need it.
func (w *Writer) Expect(size int) {
	if size > maxNarrow {
		w.Widen()
	}
}

// Release recycles a Writer. Neither it nor its Buf may be used afterwards.
func (w *Writer) Release() {
	switch w.Buf = w.Buf[:0]; {
	case cap(w.Buf) <= maxNarrow:
		narrow.Put(w)
	case cap(w.Buf) <= maxPooled:
		wide.Put(w)
	}
}
