package wire

import (
	"slices"
	"sync"
)

// sizes divide the pooled buffers into classes, so that a call which waits, for
// Origin or for its client, holds no more memory than it needs. The last keeps
// one huge message from pinning its memory for good.
var sizes = [...]int{16 << 10, 64 << 10, 128 << 10, 512 << 10, 2 << 20, maxPooled}

const maxPooled = 8 << 20

var pools [len(sizes)]sync.Pool

// classOf returns the class of a size, which is len(sizes) if it has none.
func classOf(size int) int {
	class, _ := slices.BinarySearch(sizes[:], size)
	return class
}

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
	switch class := classOf(size); {
	case class == 0 || class == len(pools):
		w.Buf = slices.Grow(w.Buf, size-len(w.Buf))
	case !w.takeFrom(class) || size > cap(w.Buf):
		// As large as its class, so that it serves whoever takes it next.
		w.trade(&Writer{Buf: make([]byte, 0, sizes[class])})
	}
}

// Widen moves what has been written to the largest buffer that is free. It is for
// a Writer that may be about to take a lot, and is soon released.
func (w *Writer) Widen() {
	for class := len(pools) - 1; class > classOf(cap(w.Buf)) && !w.takeFrom(class); {
		class--
	}
}

func (w *Writer) takeFrom(class int) bool {
	spare, ok := pools[class].Get().(*Writer)
	if ok {
		w.trade(spare)
	}
	return ok
}

// trade moves what has been written to the spare's buffer, and recycles the old one.
func (w *Writer) trade(spare *Writer) {
	w.Buf, spare.Buf = append(spare.Buf, w.Buf...), w.Buf
	spare.Release()
}

// Release recycles a Writer. Neither it nor its Buf may be used afterwards.
func (w *Writer) Release() {
	if class := classOf(cap(w.Buf)); class < len(pools) {
		w.Buf = w.Buf[:0]
		pools[class].Put(w)
	}
}
