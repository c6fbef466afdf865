package hidden_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"origin-mcp/internal/tool/hidden"
	"origin-mcp/internal/wire"
)

func tags(ascii string) string { return strings.Map(func(r rune) rune { return r + 0xE0000 }, ascii) }

func TestEmojiAndScriptsAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		`<a href="x">&\u202e</a>`, "日本語，— “quoted” ─┐ \u2028\u2029\u202f\U000F0000",
		"\uFEFFpackage main", "@\u200bdependabot", "Donau\u00addampf\u00adschiff",
		"שלום\u200e\u200f abc\u200e", "می\u200cخواهم", "ക്\u200d\u200cക", "ᠭᠠᠵᠠᠷ\u180e\u180bᠠ", "葛\U000E0100城 侮\uFE00",
		"👩\u200d💻 ❤\uFE0F\u200d🔥 🏳\uFE0F\u200d⚧\uFE0F 👩🏽\u200d❤\uFE0F\u200d💋\u200d👨🏿 1\uFE0F⃣ #\uFE0F⃣ ©\uFE0F ↔\uFE0E 🇯🇵",
		"🏴" + tags("gbeng\x7f") + "🏴" + tags("gbsct\x7f") + "🏴" + tags("gbwls\x7f"),
	} {
		if hidden.In([]byte(text)) || string(hidden.Spell([]byte(text))) != text {
			t.Errorf("%+q became %+q", text, hidden.Spell([]byte(text)))
		}
	}
}

func TestWhatHidesIsSpelled(t *testing.T) {
	for text, want := range map[string]string{
		"\u202aa\u202e":          "<U+202A>a<U+202E>",
		"é\u2066é\u2069":         "é<U+2066>é<U+2069>",
		"ok" + tags("hi"):        "ok<U+E0068><U+E0069>",
		"é" + tags("h"):          "é<U+E0068>",
		"🏴" + tags("r\x7f"):      "🏴<U+E0072><U+E007F>",
		"a\u200b\u200cb":         "a<U+200B><U+200C>b",
		"é\u200b\u00ad\u200bé":   "é<U+200B><U+00AD><U+200B>é",
		"\u2062\u2064":           "<U+2062><U+2064>",
		"😀\uFE01\uFE0F":          "😀<U+FE01><U+FE0F>",
		"😀\U000E0158":            "😀<U+E0158>",
		"葛\U000E0100\U000E0101":  "葛<U+E0100><U+E0101>",
		"a\uFE03b":               "a<U+FE03>b",
		"x=\u3164\uFFA0\u3164":   "x=<U+3164><U+FFA0><U+3164>",
		"👩\u200d💻\u200b\u202e\n": "👩\u200d💻<U+200B><U+202E>\n",
	} {
		if got := string(hidden.Spell([]byte(text))); got != want || !hidden.In([]byte(text)) {
			t.Errorf("%+q became %+q, want %+q", text, got, want)
		}
	}
}

func TestWhateverWouldBeSpelledIsFound(t *testing.T) {
	for r := range rune(0xE1000) {
		if r < 0x10000 || r >= 0xE0000 {
			text := []byte(strings.Repeat(string(r), 3))
			if spelled := string(hidden.Spell(text)) != string(text); hidden.In(text) != spelled {
				t.Errorf("a run of %U: spelled is %t, and found is not", r, spelled)
			}
		}
	}
}

func TestProseIsSpelledAndTheRestIsLocated(t *testing.T) {
	const exact = " They are left as they are in "
	// In each, ¤ stands for an override.
	for _, c := range []struct{ result, want, warning string }{
		{`{"n":1,"comments":[{"body":"a"},{"body":"b¤"}]}`, `{"n":1,"comments":[{"body":"a"},{"body":"b<U+202E>"}]}`, " In prose they are spelled as <U+XXXX>."},
		{`{"path":"a.go","content":"a\nb¤\nc\n¤¤"}`, "", exact + "a.go at line 11, 13."},
		{`{"matches":[{"path":"a","lineNumber":7,"line":"¤"},{"path":"b¤"}]}`, "", exact + "a at line 7; matches[1].path."},
		{`{"head":{"ref":"x¤"},"labels":["¤"],"parameters":{"¤":1}}`, "", exact + "head.ref; labels[0]; parameters.<U+202E>."},
		{`{"files":[{"path":"a","patch":"@@ -4,2 +8,2 @@\n x\n-¤\n+y\n+¤\n"}]}`, "", exact + "a at line 5 (removed), 10."},
		{`{"diff":"## a (1).go (modified +1 -1)\n@@ f\n5-¤\n7+¤\n## b (added +1 -0)\n1+¤"}`, "", exact + "a (1).go at line 5 (removed), 7; b at line 1."},
		{`{"lines":"a\n1:x\n--\n6-¤\nb\n2:¤\n"}`, "", exact + "a at line 6; b at line 2."},
		{`{"patch":"+¤\ndiff --git a/b b/b\n--- a/b\n+++ b/b\n@@ -1 +1 @@\n-x\n+¤"}`, "", exact + "patch; b at line 1."},
	} {
		got := string(hidden.Reveal([]byte(strings.ReplaceAll(c.result, "¤", "\u202e")), 10))
		if c.want == "" {
			c.want = strings.ReplaceAll(c.result, "¤", `\u202e`)
		}
		if want := `{"warning":"` + hidden.Warning + c.warning + `",` + c.want[1:]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzReveal(f *testing.F) {
	f.Add("a\u202e\n\u200b\u200b")
	f.Add("@@ -1 +1 @@\n" + strings.Repeat("+"+tags("a")+"\n", 500))
	f.Add("\\\u200b\u200c\"🏴" + tags("gbeng\x7f"))
	f.Fuzz(func(t *testing.T, text string) {
		quoted := string(wire.AppendQuoted(nil, text))
		result := []byte(`{"path":` + quoted + `,"content":` + quoted + `,"patch":` + quoted + `,"diff":` + quoted + `,"body":` + quoted + `}`)
		if !utf8.ValidString(text) || !hidden.In(result) {
			t.Skip()
		}
		revealed := hidden.Reveal(result, 1)
		var got struct{ Warning, Path, Content, Patch, Body string }
		if err := json.Unmarshal(revealed, &got); err != nil || hidden.In(revealed) {
			t.Fatalf("%+q: %v", revealed, err)
		}
		if got.Path != text || got.Content != text || got.Patch != text || hidden.In([]byte(got.Body)) || len(got.Warning) > 298 {
			t.Errorf("%+q became %+q", text, got)
		}
	})
}

func BenchmarkOrdinaryText(b *testing.B) {
	for name, line := range map[string]string{
		"English":  "It’s a change — see “the guide” for what it does, and why. ✅\n",
		"Russian":  "Исправить ошибку после пустого ответа — очередь запросов.\n",
		"Chinese":  "合并分支之后，请求缓存的配置文件没有更新（错误处理）。\n",
		"Japanese": "設定を変更すると、テストの読み込みに失敗します。\n",
	} {
		text := []byte(strings.Repeat(line, 30_000/len(line)))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				hidden.In(text)
			}
		})
	}
}
