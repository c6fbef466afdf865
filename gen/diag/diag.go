// Package diag gathers the compiler's complaints, so that a maintainer sees
// all of them at once, each under the line that it is about.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"origin-mcp/internal/fault/suggest"
)

// A File is a source text that positions point into.
type File struct {
	Name  string
	lines []string
}

func newFile(name, text string) *File {
	return &File{name, strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")}
}

// A Pos is a place in a file, counted from 1. The zero value is nowhere.
type Pos struct {
	File         *File
	Line, Column int
}

// IsSet reports whether p is somewhere. For a value in the manifest, that means
// that its key was written.
func (p Pos) IsSet() bool { return p.File != nil }

func (p Pos) String() string {
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

// text returns p's line.
func (p Pos) text() string {
	if p.Line < 1 || p.Line > len(p.File.lines) {
		return ""
	}
	return p.File.lines[p.Line-1]
}

// Indentation returns the spaces at the start of p's line.
func (p Pos) Indentation() string {
	return strings.TrimSuffix(p.text(), strings.TrimLeft(p.text(), " "))
}

// excerpt shows p's line, and a caret under its column.
func (p Pos) excerpt() string {
	const width = 160
	if p.text() == "" {
		return ""
	}
	line := []rune(strings.ReplaceAll(p.text(), "\t", " "))
	column := min(max(p.Column-1, 0), len(line))
	start := max(column-width*3/4, 0)
	return fmt.Sprintf("\n    %s\n    %s^", string(line[start:min(len(line), start+width)]), strings.Repeat(" ", column-start))
}

// A Problem is one mistake.
type Problem struct {
	Pos     Pos
	Message string
	// UsedAt is the entry that ran into it, if it is in something that entries share.
	UsedAt Pos
}

// Is reports whether the two are one mistake, wherever it was run into.
func (p Problem) Is(other Problem) bool { return p.Pos == other.Pos && p.Message == other.Message }

// A List is the mistakes found so far.
type List []Problem

// Addf records a mistake.
func (l *List) Addf(pos Pos, format string, values ...any) {
	*l = append(*l, Problem{Pos: pos, Message: fmt.Sprintf(format, values...)})
}

// Warnf records a likely mistake, which stops nothing. Warnings need a list of
// their own, since some checks are skipped once there is a mistake.
func (l *List) Warnf(pos Pos, format string, values ...any) {
	l.Addf(pos, "warning: "+format, values...)
}

// Unknown records a name that is not among the valid ones of its kind.
func (l *List) Unknown(pos Pos, kind, name string, valid []string) {
	l.Addf(pos, "unknown %s %q%s", kind, name, Hint(name, valid))
}

// UnknownIn is [List.Unknown] for a name that belongs to something.
func (l *List) UnknownIn(pos Pos, kind, name, owner string, valid []string) {
	hint := Hint(name, valid)
	if len(valid) == 0 {
		hint = ", which has none"
	}
	l.Addf(pos, "unknown %s %q in %s%s", kind, name, owner, hint)
}

// Hint ends a message about an unknown name. It guesses what was meant only if
// a valid name is much like it, and else lists them, if they are few.
func Hint(name string, valid []string) string {
	const few = 30
	hint := suggest.Hint(name, valid)
	if hint == "" && len(valid) > 0 && len(valid) <= few {
		return "; choose from " + strings.Join(valid, ", ")
	}
	return hint
}

// Err returns the sorted list, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l.Sorted()
}

// Sorted returns the list in order of position, with no repeats. One without a
// position is left out: it is about a value that could not be read, which is a
// problem of its own.
func (l List) Sorted() List {
	l = slices.DeleteFunc(slices.Clone(l), func(p Problem) bool { return !p.Pos.IsSet() })
	slices.SortFunc(l, func(a, b Problem) int {
		return cmp.Or(
			cmp.Compare(a.Pos.File.Name, b.Pos.File.Name),
			cmp.Compare(a.Pos.Line, b.Pos.Line),
			cmp.Compare(a.Pos.Column, b.Pos.Column),
			cmp.Compare(a.Message, b.Message),
			cmp.Compare(a.UsedAt.Line, b.UsedAt.Line),
			cmp.Compare(a.UsedAt.Column, b.UsedAt.Column),
		)
	})
	return slices.Compact(l)
}

// Error shows each mistake of a sorted list once, with all its uses.
func (l List) Error() string {
	var lines, uses []string
	for i, p := range l {
		if p.UsedAt.IsSet() {
			uses = append(uses, p.UsedAt.String())
		}
		if i+1 == len(l) || !p.Is(l[i+1]) {
			lines, uses = append(lines, fmt.Sprintf("%s: %s%s%s", p.Pos, p.Message, usedAt(uses), p.Pos.excerpt())), nil
		}
	}
	return strings.Join(lines, "\n")
}

func usedAt(uses []string) string {
	const few = 3
	switch {
	case uses == nil:
		return ""
	case len(uses) > few:
		uses = append(uses[:few], fmt.Sprintf("and %d more", len(uses)-few))
	}
	return " (used at " + strings.Join(uses, ", ") + ")"
}
