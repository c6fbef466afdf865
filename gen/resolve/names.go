package resolve

import (
	"slices"
	"strconv"
	"strings"
)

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
	return scope{"Read": true, "Encode": true, "Decode": true, "NamedRepository": true}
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
