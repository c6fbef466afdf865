package edit

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
)

func utf16LE(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(bom + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

// wantError fails unless err has each of the phrases.
func wantError(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("want an error with %q, got: %v", phrase, err)
		}
	}
}

func TestReplace(t *testing.T) {
	for name, c := range map[string]struct {
		before string
		Replacement
		after string
	}{
		"once":               {"a b c", Replacement{Old: "b", New: "x"}, "a x c"},
		"all":                {"aaa a", Replacement{Old: "a", New: "ab", All: true}, "ababab ab"},
		"whole words":        {"id idx _id éid id2 (id)", Replacement{Old: "id", New: "key", All: true, WholeWord: true}, "key idx _id éid id2 (key)"},
		"whole word, a call": {"f(x) if(x)", Replacement{Old: "f(", New: "g(", WholeWord: true}, "g(x) if(x)"},
		"crlf":               {bom + "a\r\nb\r\nc", Replacement{Old: "a\nb\n", New: "a\nx\ny\n"}, bom + "a\r\nx\r\ny\r\nc"},
		"crlf, as read":      {"a\r\nb\r\n", Replacement{Old: "a\r\nb", New: "b\r\na"}, "b\r\na\r\n"},
		"crlf, last line":    {"a\r\nb", Replacement{Old: "b", New: "x\ny"}, "a\r\nx\r\ny"},
		"crlf, from LF":      {"a\r\nb\r\n", Replacement{Old: "\nb", New: "\nx"}, "a\r\nx\r\n"},
		"a stray return":     {"a\r\nb\r\n", Replacement{Old: "a", New: "x\r"}, "x\r\nb\r\n"},
		"mixed":              {"one\ntwo\r\nthree\n", Replacement{Old: "one\ntwo\nthree", New: "1\ntwo\n3"}, "1\ntwo\r\n3\n"},
		"mixed, all changed": {"a\nb\r\nc\n", Replacement{Old: "a\nb\nc\n", New: "x\ny\nz\n"}, "x\ny\r\nz\n"},
		"mixed, from LF":     {"a\r\nb\n", Replacement{Old: "\nb", New: "\nx\ny"}, "a\r\nx\r\ny\n"},
		"endings, to LF":     {"a\r\nb\n", Replacement{Old: "\r\n", New: "\n", All: true}, "a\nb\n"},
		"endings, to CRLF":   {"a\r\nb\n", Replacement{Old: "\n", New: "\r\n", All: true}, "a\r\nb\r\n"},
		"BOM in oldText":     {bom + "a\n", Replacement{Old: bom + "a", New: "b"}, bom + "b\n"},
		"BOM in newText":     {bom + "a\n", Replacement{Old: "a", New: bom + "b"}, bom + "b\n"},
		"Latin-1":            {"caf\xe9 \xabold\xbb\n", Replacement{Old: "old", New: "new"}, "caf\xe9 \xabnew\xbb\n"},
		"UTF-16":             {utf16LE("n = 3\r\né\r\n"), Replacement{Old: "3\né", New: "10\n👍"}, utf16LE("n = 10\r\n👍\r\n")},
		"UTF-16, big-endian": {"\xfe\xff\x003", Replacement{Old: "3", New: "10"}, "\xfe\xff\x001\x000"},
		"UTF-32":             {"\xff\xfe\x00\x003\x00\x00\x00", Replacement{Old: "3", New: "é"}, "\xff\xfe\x00\x00\xe9\x00\x00\x00"},
	} {
		if got, err := Replace(c.before, []Replacement{c.Replacement}); err != nil || got != c.after {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.after)
		}
	}
}

func TestReplaceRefuses(t *testing.T) {
	const code = "package a\n\nfunc Sum(a, b int) int {\n\treturn a + b\n}\n\nfunc Product(a, b int) int {\n\treturn a * b\n}\n"
	for name, c := range map[string]struct {
		before string
		Replacement
		reason string
	}{
		"twice":              {"a\nb\na\n", Replacement{Old: "a"}, "lines 1 and 3"},
		"overlapping":        {"aaa", Replacement{Old: "aa"}, "more than once"},
		"twice, mixed":       {"a\nb\nc\na\r\nb\n", Replacement{Old: "a\nb"}, "lines 1 and 4"},
		"all of none":        {"abc", Replacement{Old: "xyz", All: true}, "nothing there is like it"},
		"into Latin-1":       {"caf\xe9 Koln", Replacement{Old: "Koln", New: "Köln"}, "not UTF-8"},
		"from Latin-1":       {"caf\xe9", Replacement{Old: "café", New: "tea"}, "not UTF-8"},
		"a word in Latin-1":  {"caf\xe9 ", Replacement{Old: "caf", WholeWord: true}, "not UTF-8"},
		"half of Shift JIS":  {"\x95\x5c\x8e\xa6\n", Replacement{Old: `\`, New: "/"}, "part of a character"},
		"UTF-16 with no BOM": {"3\x00\n\x00", Replacement{Old: "3", New: "10"}, "UTF-16"},
		"broken UTF-16":      {"\xff\xfe3\x00\x00\xd8", Replacement{Old: "3", New: "10"}, "binary"},
		"too large":          {strings.Repeat("a", 1<<12), Replacement{Old: "a", New: strings.Repeat("b", 1<<12), All: true}, "8 MiB"},
		"indentation":        {code, Replacement{Old: "int {\n    return a * b\n"}, `only whitespace differs: line 8 has "\treturn a * b\n", not "    return a * b\n"`},
		"case":               {code, Replacement{Old: "func product("}, `at line 7; only letter case differs`},
		"a word":             {code, Replacement{Old: "func Sum(a, b int) int {\n\treturn a - b\n}"}, `at line 3, "func Sum(a, b int) int {\n\treturn a + b\n}\n"; line 4 has "\treturn a + b\n"`},
		"in a long line":     {strings.Repeat("x;", 900) + "retries=3;", Replacement{Old: "retries=4"}, "x;retries=3;"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Replace(c.before, []Replacement{c.Replacement})
			wantError(t, err, c.reason)
		})
	}
}

func TestOverwrite(t *testing.T) {
	for name, c := range map[string]struct{ old, text, want string }{
		"BOM and CRLF":   {bom + "one\r\ntwo\r\n", "one\nthree\n", bom + "one\r\nthree\r\n"},
		"both, as read":  {bom + "one\r\n", bom + "two\r\n", bom + "two\r\n"},
		"LF":             {"one\n", "one\r\ntwo\r\n", "one\ntwo\n"},
		"mixed":          {"a\nb\r\nc\n", "x\na\nb\nc\n", "x\na\nb\r\nc\n"},
		"no endings yet": {"", "a\r\nb\n", "a\r\nb\n"},
		"UTF-16":         {utf16LE("a\r\n"), "é\n", utf16LE("é\r\n")},
		"Latin-1":        {"caf\xe9\r\n", "tea\n", "tea\r\n"},
		"binary":         {"\x00\r\n", "é\n", "é\n"},
	} {
		if got, err := Overwrite(c.old, c.text); err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
	_, err := Overwrite("caf\xe9\n", "café\n")
	wantError(t, err, "not UTF-8", "base64")
}

func TestEndingsNeverChangeWhatIsReplaced(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	text := func(most int) (s string) {
		for range 1 + random.IntN(most) {
			s += []string{"a", "b", "\n", "\r\n"}[random.IntN(4)]
		}
		return s
	}
	lf := strings.NewReplacer("\r\n", "\n").Replace
	for range 20_000 {
		before, r := text(20), Replacement{Old: text(4), New: text(6), All: true}
		got, err := Replace(before, []Replacement{r})
		first := strings.Index(lf(before), lf(r.Old))
		if (err == nil) != (first >= 0) {
			t.Fatalf("%q, %+v: %v", before, r, err)
		}
		if err == nil && (lf(got) != strings.ReplaceAll(lf(before), lf(r.Old), lf(r.New)) || !strings.HasPrefix(got, before[:first])) {
			t.Fatalf("%q, %#v: got %q", before, r, got)
		}
		if same, _ := Overwrite(before, lf(before)); same != before {
			t.Fatalf("%q written over itself is %q", before, same)
		}
	}
}
