package wire_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/wire"
)

// sample is decoded as generated code would do it.
type sample struct {
	Text  string
	Count int64
	Ratio float64
	Flag  bool
	Words []string
	Raw   wire.Raw
}

func (v *sample) Decode(r *wire.Reader) {
	for key := r.FirstKey(); key != nil; key = r.NextKey() {
		switch string(key) {
		case "text":
			v.Text = r.String()
		case "count":
			v.Count = r.Int()
		case "ratio":
			v.Ratio = r.Float()
		case "flag":
			v.Flag = r.Bool()
		case "words":
			for more := r.FirstItem(); more; more = r.NextItem() {
				v.Words = append(v.Words, r.String())
			}
		case "raw":
			v.Raw = r.Raw()
		default:
			r.Skip()
		}
	}
}

func TestUnmarshal(t *testing.T) {
	for data, want := range map[string]sample{
		`{}`: {},
		`{"text":null,"count":null,"ratio":null,"flag":null,"words":null,"raw":null}`: {},
		`{"text":"a\n\u00e9\ud83d\ude00","count":7,"ratio":0.5,"flag":true}`:          {Text: "a\né😀", Count: 7, Ratio: 0.5, Flag: true},
		`{"":1,"t\u0065xt":"a","\"":{"\\":1, "b" :2},"flag" :true}`:                   {Text: "a", Flag: true},
		`{"text":"` + strings.Repeat("x", 600) + `\"é"}`:                              {Text: strings.Repeat("x", 600) + `"é`},
		`{"count":"9007199254740993"}`:                                                {Count: 9007199254740993},
		` { "new" : [ {"a":[1]} ] , "words" : [ "a" , "" ] } `:                        {Words: []string{"a", ""}},
		"{\"raw\": {\n \"a\": [1, \"b c\"]\n}}":                                       {Raw: `{"a":[1,"b c"]}`},
	} {
		var got sample
		if err := wire.Unmarshal([]byte(data), &got); err != nil {
			t.Errorf("%s: %v", data, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", data, diff)
		}
	}
}

func TestUnmarshalRefuses(t *testing.T) {
	for _, data := range []string{
		``, `null`, `[]`, `<html>`, `{"text":"cut`, `{"text":"a"`, `{"words":["a",]}`, `{"a":1,}`, `{,"a":1}`, `{"a":1"b":2}`, `{"a"1}`, `{"a`, `{"a"`, `{"\x":1}`, `{}{}`, `{} x`, `{} "`,
		`{"text":1}`, `{"count":"1x"}`, `{"count":1.5}`, `{"flag":"true"}`, `{"words":{}}`, `{"skipped":tru}`,
		`{"a":"\0"}`, `{"a":"\u12"}`, `{"a":"\u12x4"}`, "{\"a\":\"\n\"}", "{\"\t\":1}", `{"a":-}`, `{"a":01}`, `{"a":1x}`, `{"count":+1}`, `{"count":01}`,
		`{"a":"` + strings.Repeat("x", 600), `{"a":"` + strings.Repeat("x", 600) + `\0"}`, `{"a":"` + strings.Repeat("x", 600) + "\n\"}",
		`{"deep":` + strings.Repeat("[", 20000) + strings.Repeat("]", 20000) + `}`,
	} {
		if err := wire.Unmarshal([]byte(data), new(sample)); err == nil {
			t.Errorf("%.40s was accepted", data)
		}
	}
}

func TestStringsOutliveTheInput(t *testing.T) {
	var want []string
	for i := range 300 {
		want = append(want, strings.Repeat(string(rune('a'+i%26)), i*i/8))
	}
	data, err := json.Marshal(map[string][]string{"words": want})
	if err != nil {
		t.Fatal(err)
	}
	var got sample
	if err := wire.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	clear(data)
	if err := wire.Unmarshal([]byte(`{"text":"reuses the reader"}`), new(sample)); err != nil {
		t.Fatal(err)
	}
	if !cmp.Equal(want, got.Words) {
		t.Error("the strings changed when their input and reader were reused")
	}
}

func TestWriter(t *testing.T) {
	var w wire.Writer
	w.BeginObject()
	w.Key("text").String(`<a href="x">:`)
	w.Key("list").BeginArray()
	w.Int(-1)
	w.QuotedInt(2)
	w.Float(0.5)
	w.Bool(true)
	w.Raw("")
	w.BeginObject()
	w.EndObject()
	w.BeginArray()
	w.EndArray()
	w.EndArray()
	w.EndObject()
	if want := `{"text":"<a href=\"x\">:","list":[-1,"2",0.5,true,null,{},[]]}`; string(w.Buf) != want {
		t.Errorf("got %s, want %s", w.Buf, want)
	}
}

func TestAnyTextSurvivesQuoting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabets := [][]rune{[]rune("abc \"\\\n\t"), []rune("\x00\x01\x1f\x7f"), []rune("é世😀\u2028<&>\r"), []rune("abcdefgh")}
	for range 2000 {
		alphabet := alphabets[random.IntN(len(alphabets))]
		text := make([]rune, random.IntN(1500))
		for i := range text {
			if text[i] = alphabet[random.IntN(len(alphabet))]; random.IntN(200) == 0 {
				alphabet = alphabets[random.IntN(len(alphabets))]
			}
		}
		quoted := wire.AppendQuoted([]byte(" "), string(text))
		var back string
		if err := json.Unmarshal(quoted, &back); err != nil || back != string(text) {
			t.Fatalf("%q became %s (%v)", string(text), quoted, err)
		}
	}
}

func BenchmarkAppendQuoted(b *testing.B) {
	for name, line := range map[string]string{
		"code":     "\tif err := check(\"name\", value); err != nil {\n\t\treturn err\n\t}\n",
		"prose":    "A long paragraph of prose has few characters that need an escape, and so is easy. ",
		"cyrillic": "Длинный абзац текста, в котором почти нечего экранировать. ",
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(line, 200<<10/len(line))
			b.SetBytes(int64(len(text)))
			var buf []byte
			for b.Loop() {
				buf = wire.AppendQuoted(buf[:0], text)
			}
		})
	}
}
