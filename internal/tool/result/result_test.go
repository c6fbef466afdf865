package result_test

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/result"
	"origin-mcp/internal/wire"
)

type written struct {
	Content           []struct{ Type, Text, Data, MIMEType string }
	StructuredContent json.RawMessage
}

type structured struct {
	Text, Warning string
	Data          struct{ Message string }
}

func write(t *testing.T, members func(*wire.Writer)) (w written, s structured) {
	t.Helper()
	var out wire.Writer
	out.BeginObject()
	members(&out)
	out.EndObject()
	if err := json.Unmarshal(out.Buf, &w); err != nil || !utf8.Valid(out.Buf) {
		t.Fatalf("%q: %v", out.Buf, err)
	}
	_ = json.Unmarshal(w.StructuredContent, &s)
	return w, s
}

func success(text string, image *tool.Image) func(*wire.Writer) {
	return func(out *wire.Writer) {
		result.Success(out, result.Safe(append(wire.AppendQuoted([]byte(`{"text":`), text), '}')), image)
	}
}

func tags(ascii string) string { return strings.Map(func(r rune) rune { return r + 0xE0000 }, ascii) }

func TestHiddenCharacters(t *testing.T) {
	// Each text, and how it is spelled; nothing if it must be left alone.
	for text, spelled := range map[string]string{
		"<a href=\"x\">&\\u202e</a>\n":                                                          "",
		"日本語 — “quoted” ─┐ שלום\u200e\u200f \u2028":                                             "",
		"\u2029\u202f\u2065\u206a\U000E0100\U000F0000":                                          "",
		"👩\u200d💻 🇯🇵 🏴" + tags("gbeng\x7f") + "🏴" + tags("gbsct\x7f") + "🏴" + tags("gbwls\x7f"): "",
		"\u202aa\u202e":                `\u202aa\u202e`,
		"é\u2066é\u2069é":              `é\u2066é\u2069é`,
		tags("hi") + "\u202b":          `\udb40\udc68\udb40\udc69\u202b`,
		"🏴" + tags("rm\x7f"):           `🏴\udb40\udc72`,
		tags("gbeng\x7f"):              `\udb40\udc67`,
		"🏴" + tags("gbeng\x7f!") + ".": tags("\x7f") + `\udb40\udc21.`,
	} {
		w, s := write(t, success(text, nil))
		if s.Text != text || w.Content[0].Text != string(w.StructuredContent) {
			t.Errorf("%+q came back as %+q, in the text %+q", text, s.Text, w.Content[0].Text)
		}
		if (s.Warning != "") != (spelled != "") || !strings.Contains(w.Content[0].Text, spelled) {
			t.Errorf("%+q gave %+q, want it spelled %+q", text, w.Content[0].Text, spelled)
		}

		w, s = write(t, func(out *wire.Writer) { result.Failure(out, &fault.Failure{Message: text}, "r-1") })
		if shown := w.Content[0].Text; s.Data.Message != text || (s.Warning != "") != (spelled != "") ||
			!strings.Contains(shown, spelled) || !strings.HasSuffix(shown, " (request ID: r-1)") {
			t.Errorf("the failure %+q gave %+q and %+q", text, shown, w.StructuredContent)
		}
	}
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	if _, s := write(t, success("a\xffb\xe2\x80", nil)); s.Text != "a\uFFFDb\uFFFD" {
		t.Errorf("got %+q", s.Text)
	}
}

func TestImageFollowsTheTextWithoutStructuredContent(t *testing.T) {
	w, _ := write(t, success("x", &tool.Image{MIMEType: "image/png", Data: []byte("png")}))
	if image := w.Content[1]; w.StructuredContent != nil || w.Content[0].Text != `{"text":"x"}` ||
		image.Type != "image" || image.Data != "cG5n" || image.MIMEType != "image/png" {
		t.Errorf("got %+v", w)
	}
}
