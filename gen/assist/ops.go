// Package assist helps to write tools.yaml: it lists the spec's operations, and
// drafts an entry for one.
package assist

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"origin-mcp/gen/api"
	"origin-mcp/gen/model"
)

// Operations writes a table of the operations, with their scopes and the tools
// that can send them.
func Operations(out io.Writer, p *model.Program) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "OPERATION\tMETHOD\tSCOPES\tTOOLS")
	for _, o := range slices.SortedFunc(slices.Values(p.API.Operations), byName) {
		var tools []string
		for _, t := range p.Tools {
			if t.Reaches(o) {
				tools = append(tools, t.Name)
			}
		}
		users := strings.Join(tools, ", ")
		if reason := refusal(p, o); reason != "" {
			users = "cannot be a tool: " + reason
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", o.Name, o.Method, cmp.Or(strings.Join(o.Scopes, ", "), "-"), cmp.Or(users, "-"))
	}
	return table.Flush()
}

func byName(a, b *api.Operation) int { return cmp.Compare(a.Name, b.Name) }

// refusal says why an operation cannot be a tool, if it cannot.
func refusal(p *model.Program, o *api.Operation) string {
	if reason, barred := p.Barred[o]; barred {
		return "it is barred because " + reason
	}
	if len(o.Obstacles) > 0 {
		return o.Obstacles[0].Reason
	}
	return ""
}
