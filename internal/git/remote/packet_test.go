package remote

import (
	"bytes"
	"testing"
)

func FuzzPackets(f *testing.F) {
	f.Add([]byte("000eunpack ok\n0009ok a\n0000"))
	f.Add([]byte("0012\x010009ok a\n00000006\x02x0000"))
	f.Add([]byte("ffff"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		whole := true
		for packet, err := range packets(bytes.NewReader(stream)) {
			if whole = err == nil; whole && (len(packet) == 0 || !bytes.Contains(stream, packet)) {
				t.Errorf("%q is no packet of the stream", packet)
			}
		}
		if whole && !bytes.HasSuffix(stream, []byte(flush)) {
			t.Error("a stream that was cut short passed for whole")
		}
		_, _ = readReport(bytes.NewReader(stream), true)
	})
}
