package model

import (
	"strings"
	"unicode"
)

var initialisms = map[string]string{
	"api": "API", "cidr": "CIDR", "id": "ID", "ids": "IDs", "ip": "IP", "sha": "SHA", "shas": "SHAs",
	"ssh": "SSH", "uri": "URI", "uris": "URIs", "url": "URL",
}

// Exported turns any name into an exported Go identifier.
func Exported(name string) string {
	var out strings.Builder
	for _, word := range words(name) {
		if known, ok := initialisms[strings.ToLower(word)]; ok {
			out.WriteString(known)
		} else {
			out.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	if out.Len() == 0 || !unicode.IsUpper(rune(out.String()[0])) {
		return "X" + out.String()
	}
	return out.String()
}

// words splits a name at capitals, and drops all but ASCII letters and digits.
func words(name string) (parts []string) {
	separates := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for field := range strings.FieldsFuncSeq(name, separates) {
		start := 0
		for i := 1; i < len(field); i++ {
			if unicode.IsUpper(rune(field[i])) && !unicode.IsUpper(rune(field[i-1])) {
				parts, start = append(parts, field[start:i]), i
			}
		}
		parts = append(parts, field[start:])
	}
	return parts
}

// SnakeCase spells a name as tools' names are spelled.
func SnakeCase(name string) string { return strings.ToLower(strings.Join(words(name), "_")) }
