package update

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
	"origin-mcp/gen/diag"
	"origin-mcp/gen/model"
)

// A section is one kind of finding. Its items may run to several lines.
type section struct {
	// one and many name an item in the summary.
	one, many string
	heading   string
	items     []string
}

// report prints a summary of what a new spec changes, and then the details, the
// most pressing first. previous is nil if the old spec does not load.
func report(out io.Writer, previous, next *compiler.Project) {
	broken := brokenTools(next)
	sections := []section{{"broken tool", "broken tools", "Broken tools", brokenLines(broken)}}
	if previous == nil {
		defer fmt.Fprint(out, "The old spec does not load, so nothing is compared with it.\n\n")
	} else {
		sections = append(sections,
			section{"changed tool", "changed tools", "Changed tools", changedTools(previous, next, broken)},
			section{"new operation", "new operations", "New operations with no tool (`go run ./gen scaffold NAME` drafts one)", newOperations(previous, next)},
		)
	}
	sections = append(sections,
		section{"needless overlay action", "needless overlay actions", "Overlay actions that are no longer needed", needlessActions(next.Program.API)},
		section{"warning", "warnings", "Warnings", warnings(next)},
	)

	var counts []string
	for _, s := range sections {
		noun := s.many
		if len(s.items) == 1 {
			noun = s.one
		}
		counts = append(counts, fmt.Sprintf("%d %s", len(s.items), noun))
	}
	fmt.Fprintf(out, "%s.\n\n", strings.Join(counts, ", "))
	for _, s := range sections {
		if len(s.items) > 0 {
			fmt.Fprintf(out, "%s:\n  %s\n\n", s.heading, strings.ReplaceAll(strings.Join(s.items, "\n"), "\n", "\n  "))
		}
	}
}

func newOperations(previous, next *compiler.Project) (lines []string) {
	p := next.Program
	for _, o := range p.API.Operations {
		if previous.Program.API.Operation(o.Name) == nil && !slices.ContainsFunc(p.Tools, func(t *model.Tool) bool { return t.Reaches(o) }) {
			lines = append(lines, fmt.Sprintf("%s: %s %s", o.Name, o.Method, o.Path))
		}
	}
	return lines
}

func needlessActions(spec *api.API) (lines []string) {
	for _, action := range spec.NeedlessActions() {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s: %s", action.Pos, action.Description)))
	}
	return lines
}

func warnings(project *compiler.Project) (lines []string) {
	for _, warning := range project.Warnings {
		lines = append(lines, diag.List{warning}.Error())
	}
	return lines
}

// brokenTools maps the name of each tool that has problems to where they are.
func brokenTools(project *compiler.Project) map[string][]string {
	broken := map[string][]string{}
	if len(project.Problems) == 0 {
		return broken
	}
	for _, t := range project.Manifest.Tools {
		for _, problem := range project.ProblemsOf(t) {
			broken[t.Name.Value] = slices.Compact(append(broken[t.Name.Value], problem.Pos.String()))
		}
	}
	return broken
}

func brokenLines(broken map[string][]string) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(broken)) {
		lines = append(lines, name+": "+strings.Join(broken[name], ", "))
	}
	return lines
}
