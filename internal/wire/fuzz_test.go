package wire_test

import (
	"encoding/json"
	"testing"
	"unicode/utf8"

	"origin-mcp/internal/wire"
)

// texts reads each member that is a string, and skips the others.
type texts struct {
	isText map[string]bool
	read   map[string]string
}

func (v texts) Decode(r *wire.Reader) {
	for key := r.FirstKey(); key != nil; key = r.NextKey() {
		if key := string(key); v.isText[key] {
			v.read[key] = r.String()
		} else {
			r.Skip()
		}
	}
}

// The reader must end on any input, and agree with encoding/json on what is valid, and what that says.
func FuzzReader(f *testing.F) {
	for _, seed := range []string{
		`{"a":"\\","b":"\\\"\u00e9\ud83d\ude00","c\n":"","d":[1e3,-0.5,{"e":"]"},null,true],"f":{}}`,
		` { "a" : "x" , "b" : [ ] } `, `{"a":"\`, `{"a":[}`, `{"text":"a","count":"1","ratio":1,"words":[""],"raw":[{}]}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var typed sample
		if wire.Unmarshal(data, &typed) == nil && typed.Raw != "" && !json.Valid([]byte(typed.Raw)) {
			t.Errorf("%s would be passed on as JSON", typed.Raw)
		}
		if !json.Valid(data) && wire.Unmarshal(data, new(sample)) == nil {
			t.Error("invalid JSON was accepted")
		}
		var members map[string]json.RawMessage
		if json.Unmarshal(data, &members) != nil || members == nil || !utf8.Valid(data) || len(data) > 1000 {
			return
		}
		got := texts{map[string]bool{}, map[string]string{}}
		if err := wire.Unmarshal(data, got); err != nil {
			t.Fatalf("valid JSON was refused: %v", err)
		}
		for key, value := range members {
			var want string
			got.isText = map[string]bool{key: true}
			// A key that is given twice may have another type the first time.
			if json.Unmarshal(value, &want) == nil && wire.Unmarshal(data, got) == nil && got.read[key] != want {
				t.Errorf("%q is %q, want %q", key, got.read[key], want)
			}
		}
	})
}
