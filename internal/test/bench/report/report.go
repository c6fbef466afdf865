// Package report prints measurements as Markdown.
package report

import (
	"fmt"
	"io"
	"strings"
)

// A Report is a document that is printed as it is written.
type Report struct {
	out     io.Writer
	targets [][]string
	missed  int
}

// New returns a Report that prints to out.
func New(out io.Writer) *Report { return &Report{out: out} }

// Heading opens a section.
func (r *Report) Heading(title string) { r.Text("## %s", title) }

// Text prints a paragraph.
func (r *Report) Text(format string, values ...any) {
	fmt.Fprintf(r.out, format+"\n\n", values...)
}

// Table prints rows under a header, whose titles are separated by " | ".
func (r *Report) Table(header string, rows [][]string) {
	fmt.Fprintf(r.out, "| %s |\n|%s\n", header, strings.Repeat("---|", strings.Count(header, "|")+1))
	for _, row := range rows {
		fmt.Fprintf(r.out, "| %s |\n", strings.Join(row, " | "))
	}
	fmt.Fprintln(r.out)
}

// Judge records a target for the summary, and returns the verdict.
func (r *Report) Judge(what, target, measured string, met bool) string {
	verdict := "met"
	if !met {
		verdict = "**missed**"
		r.missed++
	}
	r.targets = append(r.targets, []string{what, target, measured, verdict})
	return verdict
}

// Summary prints every target that was judged.
func (r *Report) Summary() {
	if len(r.targets) == 0 {
		return
	}
	r.Heading("Targets")
	r.Table("What | Target | Measured | Verdict", r.targets)
	r.Text("%d of %d met.", len(r.targets)-r.missed, len(r.targets))
}
