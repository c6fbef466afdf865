package cli

import (
	"strings"
	"testing"

	"origin-mcp/internal/tool"
)

func TestWordsBecomeArguments(t *testing.T) {
	subject := &tool.Tool{Definition: `{"inputSchema":{"properties":{"labels":{"type":"array"},"filter":{"properties":{"ids":{"type":"array"}}}}}}`}
	for words, want := range map[string]string{
		"":                            `{}`,
		"body=a=b,c empty=":           `{"body":"a=b,c","empty":""}`,
		"anchor.path=x anchor.line=3": `{"anchor":{"line":"3","path":"x"}}`,
		"labels=a,b labels=[wip]":     `{"labels":["a,b","[wip]"]}`,
		"labels=[] filter.ids=1":      `{"filter":{"ids":["1"]},"labels":"[]"}`,
		"name=a name=b":               "name is given twice",
		"labels=[] labels=a":          "labels is given twice",
		"anchor={} anchor.path=x":     "anchor.path is given twice",
		"body=\xff":                   `the value of "body" is not valid UTF-8`,
	} {
		got, err := readArguments(strings.Fields(words), subject, nil)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != want {
			t.Errorf("%q gave %s, want %s", words, got, want)
		}
	}
}
