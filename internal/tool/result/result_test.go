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
		result.Success(out, result.Safe(append(wire.AppendQuoted([]byte(`{"text":`), text), '}'), nil), image)
	}
}

func TestHiddenCharactersAreSpelledInResultsAndFailures(t *testing.T) {
	for text, want := range map[string]string{"é — a": "é — a", "a\u202eb": "a<U+202E>b"} {
		w, s := write(t, success(text, nil))
		if s.Text != want || (s.Warning != "") != (want != text) || w.Content[0].Text != string(w.StructuredContent) {
			t.Errorf("%+q gave %+q", text, w.Content[0].Text)
		}
		w, s = write(t, func(out *wire.Writer) { result.Failure(out, fault.Failure{Message: text}, "r-1", 1000) })
		if s.Data.Message != want || (s.Warning != "") != (want != text) || strings.TrimPrefix(w.Content[0].Text, s.Warning+"\n") != want+" (request ID: r-1)" {
			t.Errorf("the failure %+q gave %+q and %+q", text, w.Content[0].Text, w.StructuredContent)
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
