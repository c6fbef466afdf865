package diffview

import (
	"math/rand/v2"
	"strings"
	"testing"

	"origin-mcp/internal/edit"
)

func TestExcerpt(t *testing.T) {
	same(t, Range{2, 3}.Excerpt("a\r\nb\r\nc\r\nd\r\ne"), "1 a\n2:b\n3:c\n4 d\n")
	same(t, Range{1, 1}.Excerpt(strings.Repeat("é", 500)), "1:"+strings.Repeat("é", 100)+"…\n")
	same(t, Range{9, 9}.Excerpt("a\n"), "")
	same(t, Range{10, 90}.Excerpt(numbered(99, "line ", "")),
		"9 9\n10:10\n11:11\n12:12\n13:13\n14:14\n…\n86:86\n87:87\n88:88\n89:89\n90:90\n91 91\n")
}

func TestARangeIsFollowedExactlyWhileItsLinesStandTogether(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	before := numbered(25)
	for range 2000 {
		after, first := mutate(r, before), 1+r.IntN(22)
		lines := Range{first, first + r.IntN(3)}
		above, _, there := strings.Cut("\n"+after, "\n"+join(edit.Lines(before), lines.First-1, lines.Last))
		if got, intact := Map(before, after).Follow(lines); intact != there || intact && got != strings.Count(above, "\n")+1 {
			t.Fatalf("%v went to %d, intact %t, in:\n%s", lines, got, intact, after)
		}
	}
}
