// Package sample makes text like that in a code forge, from a seed.
package sample

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"unicode/utf8"
)

// A Script is the writing system of the words in a text.
type Script string

// The scripts. Identifiers and syntax are ASCII in both.
const (
	ASCII    Script = "ASCII"
	NonLatin Script = "non-Latin"
)

var words = map[Script][]string{
	ASCII: strings.Fields(`the a of to and when with before after is not request reply cache token retry limit
		branch commit queue worker buffer header timeout client server index parse merge update remove handle
		empty stale slow missing invalid concurrent configuration migration dependency`),
	NonLatin: strings.Fields(`запрос ответ ошибка очередь ветка исправить после пустой 请求 缓存 合并分支 错误处理 配置文件
		テスト 変更する 読み込み 設定 요청 수정 확인 αίτημα σφάλμα طلب خطأ בקשה अनुरोध त्रुटि คำขอ ✅ 🚀`),
}

// In a pattern, $i stands for an identifier, $w for words, $n for a number and
// $p for a path.
var (
	codeLines = []string{
		"\n// $w.\nfunc $i(ctx context.Context, $i string) (*$i, error) {\n",
		"\t$i, err := $i.$i(ctx, $i)\n",
		"\tif err != nil {\n\t\treturn nil, fmt.Errorf(\"$w: %w\", err)\n\t}\n",
		"\tif $i < $n && len($i) > 0 {\n\t\t$i = append($i, \"$w\")\n\t}\n",
		"\tfor _, $i := range $i {\n\t\t$i[$i] += $n\n\t}\n",
		"\t// $w, $w.\n",
		"\tlog.Printf(\"$w %q\\n\", $i)\n",
		"\treturn &$i{$i: $n}, nil\n}\n",
	}
	markdownLines = []string{
		"$w, $w. $w `$i` $w.\n\n",
		"$w \"$w\", $w. $w.\n\n",
		"## $w\n\n",
		"- $w (`$p`)\n",
		"- [x] $w, #$n\n",
		"[$w](https://example.com/$p?a=$n&b=$n)\n\n",
		"```go\n\t$i := $i(\"$w\")\n```\n\n",
	}
)

// A Source makes the same texts every time, given the same calls.
type Source struct {
	*rand.Rand
	script Script
}

// New returns the Source for one topic, which no other topic's use disturbs.
func New(seed uint64, topic string, script Script) *Source {
	hash := fnv.New64()
	hash.Write([]byte(topic))
	return &Source{rand.New(rand.NewPCG(seed, hash.Sum64())), script}
}

func (s *Source) pick(from []string) string { return from[s.IntN(len(from))] }

func (s *Source) characters(alphabet string, n int) string {
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[s.IntN(len(alphabet))]
	}
	return string(out)
}

// ID returns an opaque id.
func (s *Source) ID() string { return "id_" + s.characters("abcdefghijklmnopqrstuvwxyz0123456789", 26) }

// SHA returns a git object's name.
func (s *Source) SHA() string { return s.characters("0123456789abcdef", 40) }

// Slug returns a name fit for a URL.
func (s *Source) Slug() string { return s.pick(words[ASCII]) + "-" + s.pick(words[ASCII]) }

// Path returns a file's path.
func (s *Source) Path() string {
	return fmt.Sprintf("internal/%s/%s_%d.go", s.pick(words[ASCII]), s.pick(words[s.script]), s.IntN(1000))
}

// Words returns n words.
func (s *Source) Words(n int) string {
	chosen := make([]string, n)
	for i := range chosen {
		chosen[i] = s.pick(words[s.script])
	}
	return strings.Join(chosen, " ")
}

// Code returns size bytes of source code.
func (s *Source) Code(size int) string {
	return fill(size, func() string { return s.expand(s.pick(codeLines)) })
}

// Markdown returns size bytes of a description or comment.
func (s *Source) Markdown(size int) string {
	return fill(size, func() string { return s.expand(s.pick(markdownLines)) })
}

// Patch returns size bytes of a unified diff.
func (s *Source) Patch(size int) string {
	return fill(size, func() string {
		var hunk strings.Builder
		hunk.WriteString(s.expand("@@ -$n,12 +$n,14 @@\n"))
		for line := range strings.Lines(s.Code(600)) {
			hunk.WriteString(s.characters("  ++-", 1) + line)
		}
		return hunk.String()
	})
}

func (s *Source) expand(pattern string) string {
	parts := strings.Split(pattern, "$")
	for i, part := range parts[1:] {
		var value string
		switch part[0] {
		case 'i':
			second := s.pick(words[ASCII])
			value = s.pick(words[ASCII]) + strings.ToUpper(second[:1]) + second[1:]
		case 'w':
			value = s.Words(2 + s.IntN(5))
		case 'n':
			value = fmt.Sprint(1 + s.IntN(999))
		case 'p':
			value = s.Path()
		}
		parts[i+1] = value + part[1:]
	}
	return strings.Join(parts, "")
}

// fill returns exactly size bytes of whole characters, ending in a newline.
func fill(size int, next func() string) string {
	if size == 0 {
		return ""
	}
	var all strings.Builder
	for all.Len() < size {
		all.WriteString(next())
	}
	text, end := all.String(), size-1
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + strings.Repeat(" ", size-1-end) + "\n"
}
