package cut_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/test/pieces"
	"origin-mcp/internal/tool/cut"
)

// follow reads a result to its end, through tokens, and returns its pieces.
func follow(t *testing.T, result string, limit int) (all []string) {
	t.Helper()
	var (
		whole  pieces.Whole
		cursor cut.Cursor
	)
	for len(all) == 0 || whole.Next != "" {
		piece, err := cut.Piece([]byte(result), cursor, limit, true)
		if err == nil {
			err = whole.Add(piece)
		}
		if err == nil && whole.Next != "" {
			cursor, err = cut.ParseCursor(whole.Next)
		}
		if all = append(all, string(piece)); err != nil || len(piece) > limit || len(all) > len(result) {
			t.Fatalf("piece %d has %d bytes of at most %d: %v\n%.300s", len(all), len(piece), limit, err, piece)
		}
	}
	var want map[string]any
	if err := json.Unmarshal([]byte(result), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, whole.Value); diff != "" {
		t.Fatalf("the pieces do not make the whole (-want +got):\n%.2000s", diff)
	}
	return all
}

var spellings = []string{"a", "word ", `\n`, `\"`, `\\`, `\\n`, `\u0001`, "é", "語", "😀", `\udb40\udc41`}

func randomValue(random *rand.Rand, depth int) string {
	var parts []string
	count := random.IntN([]int{2, 5, 40 / max(depth*depth, 1)}[random.IntN(3)])
	switch kind := random.IntN(6); {
	case kind == 0:
		return []string{"null", "true", "-12.5", "[]", "{}"}[random.IntN(5)]
	case kind <= 2 || depth == 0:
		alphabet := spellings[random.IntN(len(spellings)):]
		for range count * count * 3 {
			parts = append(parts, alphabet[random.IntN(len(alphabet))])
		}
		return `"` + strings.Join(parts, "") + `"`
	case kind == 3:
		return randomObject(random, depth-1)
	}
	for range count {
		parts = append(parts, randomValue(random, depth-1))
	}
	return "[" + strings.Join(parts, ",") + "]"
}

func randomObject(random *rand.Rand, depth int) string {
	members := []string{fmt.Sprintf(`"id":%d`, random.Int32())}
	for i := range random.IntN(5) {
		members = append(members, fmt.Sprintf(`"m%d":%s`, i, randomValue(random, depth)))
	}
	if random.IntN(4) == 0 {
		members = append(members, `"truncated":false,"nextPageToken":"origin's"`)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func FuzzPiecesMakeTheWhole(f *testing.F) {
	for seed := range uint64(100) {
		f.Add(seed, uint16(seed*seed%3000))
	}
	f.Fuzz(func(t *testing.T, seed uint64, extra uint16) {
		follow(t, randomObject(rand.New(rand.NewPCG(seed, 0)), 3), cut.MinLimit+int(extra))
	})
}

func TestAnObjectWithVeryManyMembersIsCutToo(t *testing.T) {
	members := make([]string, 3000)
	for i := range members {
		members[i] = fmt.Sprintf(`"k%d":%d`, i, i)
	}
	follow(t, `{"parameters":{`+strings.Join(members, ",")+`}}`, cut.MinLimit)
}

func comments(ids ...int) string {
	items := make([]string, len(ids))
	for i, id := range ids {
		items[i] = fmt.Sprintf(`{"id":%d,"thread":1,"body":"%s"}`, id, strings.Repeat("x", 1500))
	}
	return `{"comments":[` + strings.Join(items, ",") + `],"nextPageToken":"origin's"}`
}

func TestAListEndsBetweenItemsAndATextAtALine(t *testing.T) {
	for _, piece := range follow(t, comments(1, 2, 3, 4, 5), cut.MinLimit) {
		if strings.Contains(piece, "comments[0]") {
			t.Errorf("an item that fits in a piece was divided: %s", piece[len(piece)-200:])
		}
	}
	all := follow(t, `{"body":"`+strings.Repeat(`a line of text\n`, 900)+`","labels":["bug"],"nextStartLine":901}`, cut.MinLimit)
	for i, piece := range all {
		if !strings.Contains(piece, `"body":"a line`) || strings.Contains(piece, "bug") != (i == 0) || strings.Contains(piece, "nextStartLine") != (i == len(all)-1) {
			t.Errorf("piece %d of %d: %.60s…%s", i+1, len(all), piece, piece[len(piece)-200:])
		}
	}
}

// next returns the second piece of a result that became another after the first.
func next(t *testing.T, before, after string) (string, error) {
	t.Helper()
	var first struct{ NextPageToken string }
	if err := json.Unmarshal([]byte(follow(t, before, cut.MinLimit)[0]), &first); err != nil {
		t.Fatal(err)
	}
	cursor, err := cut.ParseCursor(first.NextPageToken)
	if err != nil {
		t.Fatal(err)
	}
	piece, err := cut.Piece([]byte(after), cursor, cut.MinLimit, true)
	return string(piece), err
}

func TestAResultThatChangesNeitherRepeatsNorMixes(t *testing.T) {
	for _, after := range []string{comments(9, 1, 2, 3, 4), comments(2, 3, 4)} {
		if piece, err := next(t, comments(1, 2, 3, 4), after); err != nil || !strings.HasPrefix(piece, `{"comments":[{"id":3,`) {
			t.Errorf("after a shift the list goes on with %.40s (%v)", piece, err)
		}
	}
	long := `{"body":"` + strings.Repeat("x", 9000) + `"}`
	for before, after := range map[string]string{comments(1, 2, 3, 4): comments(1, 2, 4), long: strings.Replace(long, `x"`, `y"`, 1), comments(1, 2, 3): long} {
		if piece, err := next(t, before, after); !fault.Is(err, fault.Aborted) {
			t.Errorf("want a conflict, got %.40s (%v)", piece, err)
		}
	}
}

func TestTheResultOfAWriteHasNoToken(t *testing.T) {
	piece, err := cut.Piece([]byte(`{"id":7,"body":"`+strings.Repeat("x", 9000)+`"}`), cut.Cursor{}, cut.MinLimit, false)
	if text := string(piece); err != nil || strings.Contains(text, "nextPageToken") || !strings.Contains(text, "do not repeat") || !strings.Contains(text, `"id":7`) {
		t.Errorf("%s (%v)", text, err)
	}
}

// Whatever a caller sends as a token, it is refused or gives a piece that is JSON.
func FuzzCursor(f *testing.F) {
	result := []byte(`{"items":[{"id":1,"body":"` + strings.Repeat(`\udb40\udc41\n`, 900) + `"},2]}`)
	piece, _ := cut.Piece(result, cut.Cursor{PageToken: `"p"`, PageSize: "5", View: `"v"`}, cut.MinLimit, true)
	var first struct{ NextPageToken string }
	if err := json.Unmarshal(piece, &first); err != nil {
		f.Fatal(err)
	}
	token := first.NextPageToken
	if _, err := cut.ParseCursor(token[:10] + "_" + token[11:]); err == nil {
		f.Error("a token with a slip in it was taken")
	}
	for _, seed := range []string{token, token[:len(token)-3], "cut.", "cut.AAAAAA"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, token string) {
		if cursor, err := cut.ParseCursor(token); err == nil {
			if piece, err := cut.Piece(result, cursor, cut.MinLimit, true); err == nil && !json.Valid(piece) {
				t.Errorf("%s is not JSON", piece)
			}
		}
	})
}
