package chunk_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"origin-mcp/internal/edit/chunk"
)

func TestLines(t *testing.T) {
	long := strings.Repeat("x\n", 1200)
	for _, c := range []struct {
		name, text  string
		r           chunk.Range
		want        string
		total, next int64
	}{
		{"empty", "", chunk.Range{}, "", 0, 0},
		{"no final newline", "a\nb", chunk.Range{StartLine: 2}, "b", 2, 0},
		{"a range that is served whole", "a\r\nb\r\nc\r\n", chunk.Range{StartLine: 2, EndLine: 2}, "b\r\n", 3, 0},
		{"an end past the text", "a\nb\n", chunk.Range{EndLine: 9}, "a\nb\n", 2, 0},
		{"a start past the text", "a\n", chunk.Range{StartLine: 5}, "", 1, 0},
		{"exactly the most lines", long, chunk.Range{StartLine: 2, EndLine: 501}, long[:1000], 1200, 0},
		{"one line too many", long, chunk.Range{StartLine: 2, EndLine: 502}, long[:1000], 1200, 502},
		{"no end", long, chunk.Range{StartLine: 700}, long[:1000], 1200, 1200},
		{"a byte inside a character", "aé\nb", chunk.Range{StartByte: 2}, "é\nb", 2, 0},
		{"a byte past the line", "ab\ncd", chunk.Range{StartByte: 99}, "cd", 2, 0},
		{"the largest numbers", "a\n", chunk.Range{StartLine: 1<<63 - 1, EndLine: 1<<63 - 1, StartByte: 1<<63 - 1}, "", 1, 0},
	} {
		if got := chunk.Lines(c.text, c.r); got.Text != c.want || got.TotalLines != c.total || got.NextStartLine != c.next {
			t.Errorf("%s: got %.20q of %d lines, next %d; want %.20q of %d, next %d", c.name, got.Text, got.TotalLines, got.NextStartLine, c.want, c.total, c.next)
		}
	}
}

func TestFollowingPiecesGivesEveryByteOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var text strings.Builder
		alphabet, lineLength := []rune("ab\ré世😀"), 1+random.IntN(200)>>random.IntN(8)
		for range random.IntN(3000) {
			if random.IntN(lineLength) == 0 {
				text.WriteByte('\n')
			} else {
				text.WriteRune(alphabet[random.IntN(len(alphabet))])
			}
		}
		limit := utf8.UTFMax + random.IntN(2000)>>random.IntN(6)

		var joined strings.Builder
		for piece := chunk.Whole(text.String()).Within(limit, 6*limit); ; {
			if len(piece.Text) > limit || !utf8.ValidString(piece.Text) || piece.Truncated() && piece.Text == "" {
				t.Fatalf("with a limit of %d, a piece is %q", limit, piece.Text)
			}
			if joined.WriteString(piece.Text); !piece.Truncated() {
				break
			}
			piece = chunk.Lines(text.String(), chunk.Range{StartLine: piece.NextStartLine, StartByte: piece.NextStartByte}).Within(limit, 6*limit)
		}
		if joined.String() != text.String() {
			t.Fatalf("with a limit of %d, %q came back as %q", limit, text.String(), joined.String())
		}
	}
}

func TestShare(t *testing.T) {
	if got, want := chunk.Share([]int{500, 10, 0, 900, 30}, 240), []int{100, 10, 0, 100, 30}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got, want := chunk.Share([]int{70, 30}, 100), []int{70, 30}; !slices.Equal(got, want) {
		t.Errorf("with room for all, got %v, want %v", got, want)
	}
}
