package model

import (
	"slices"
	"strconv"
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

// singular names one item of a list, as far as regular English allows.
func singular(name string) string {
	for _, ending := range [][2]string{{"ies", "y"}, {"ches", "ch"}, {"ss", "ss"}, {"s", ""}} {
		if stem, ok := strings.CutSuffix(name, ending[0]); ok && stem != "" {
			return stem + ending[1]
		}
	}
	return name
}

// A scope hands out Go names that differ from one another.
type scope map[string]bool

// fieldScope starts a struct's scope, with the names of its methods taken.
func fieldScope() scope {
	return scope{"Read": true, "Encode": true, "Decode": true}
}

// take returns name, numbered if need be, so that it is free with each of the
// suffixes; or alone, if there are none.
func (s scope) take(name string, suffixes ...string) string {
	if suffixes == nil {
		suffixes = []string{""}
	}
	free := name
	for n := 2; slices.ContainsFunc(suffixes, func(suffix string) bool { return s[free+suffix] }); n++ {
		free = name + strconv.Itoa(n)
	}
	for _, suffix := range suffixes {
		s[free+suffix] = true
	}
	return free
}

// SnakeCase spells a name as tools' names are spelled.
func SnakeCase(name string) string { return strings.ToLower(strings.Join(words(name), "_")) }
