package jobs

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// An agent calls tools through the official client, and counts what a model
// would read and write.
type agent struct {
	rig                  *Rig
	session              *mcp.ClientSession
	stop                 func()
	calls, read, written int
	// waited is the time spent on each tool.
	waited map[string]time.Duration
	// image is the last that a tool returned.
	image []byte
}

func (r *Rig) newAgent(over Transport, flags ...string) *agent {
	transport, stop := over(r, flags)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "jobs", Version: "1"}, nil).Connect(r.ctx, transport, nil)
	if err == nil {
		_, err = session.ListTools(r.ctx, nil) // As every client does before any job.
	}
	if err != nil {
		stop()
		failf("connecting to the server: %w", err)
	}
	return &agent{rig: r, session: session, stop: stop, waited: map[string]time.Duration{}}
}

func (a *agent) close() {
	_ = a.session.Close() // The job's outcome is known by now.
	a.stop()
}

// call calls a tool on the jobs' repository, unless the arguments name another.
func (a *agent) call(tool string, args object) answer {
	if args["owner"] == nil {
		args["owner"], args["name"] = owner, name
	}
	return a.callWith(tool, args)
}

// callWith calls a tool with just these arguments. It must succeed.
func (a *agent) callWith(tool string, args object) answer {
	arguments := must(json.Marshal(args))
	start := time.Now()
	result, err := a.session.CallTool(a.rig.ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	a.waited[tool] += time.Since(start)
	if err != nil {
		failf("%s %s: %w", tool, arguments, err)
	}
	var text strings.Builder
	for _, block := range result.Content {
		switch block := block.(type) {
		case *mcp.TextContent:
			text.WriteString(block.Text)
		case *mcp.ImageContent:
			a.image = block.Data
		}
	}
	a.calls, a.read, a.written = a.calls+1, a.read+text.Len(), a.written+len(arguments)
	if a.rig.Transcript != nil {
		fmt.Fprintf(a.rig.Transcript, "%s %s\n%s\n\n", tool, arguments, &text)
	}
	if result.IsError {
		failf("%s %s: %s", tool, arguments, &text)
	}
	return answer{gjson.Parse(text.String())}
}

// An answer is a tool's result.
type answer struct{ gjson.Result }

// text returns all the answer's values, a line each.
func (a answer) text() string {
	if !a.IsObject() && !a.IsArray() {
		return a.String() + "\n"
	}
	var text strings.Builder
	for _, value := range a.ForEach {
		text.WriteString(answer{value}.text())
	}
	return text.String()
}

// allPages returns the text of every page, from the one for the empty token on.
func allPages(read func(token string) answer) string {
	var text strings.Builder
	for token, more := "", true; more; more = token != "" {
		page := read(token)
		text.WriteString(page.text())
		token = page.Get("nextPageToken").String()
	}
	return text.String()
}

// mentions fails unless the text has each of the parts, in this order.
func mentions(text string, parts ...string) {
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			failf("the answer lacks %q, or has it out of order:\n%.2000s", part, text)
		}
	}
}

// omits fails if the text has any of the parts.
func omits(text string, parts ...string) {
	for _, part := range parts {
		if strings.Contains(text, part) {
			failf("the answer has %q, which is no part of it:\n%.2000s", part, text)
		}
	}
}

func texts(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}
