package server

import (
	"context"
	"fmt"

	"github.com/tidwall/sjson"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/tool"
)

// The values of --confirm that are not the default.
const (
	ConfirmServer = "server"
	ConfirmNever  = "never"
)

// maxDescribed is how many pull requests of a stack one question names.
const maxDescribed = 20

// describePull tells a person which pull request a number stands for, and which
// open ones are below it, since a merge takes those along.
func describePull(ctx context.Context, session *origin.Session, owner, name string, number int64) (lines []string, _ error) {
	for lead := "Pull request"; len(lines) < maxDescribed; lead = "Below it:" {
		pull, err := tools.Client{Session: session}.GetPullRequest(ctx, &tools.GetPullRequestRequest{Owner: owner, Name: name, Number: number})
		switch {
		case fault.Is(err, fault.PermissionDenied): // A token may be able to dismiss a review, and not to read.
			return append(lines, fmt.Sprintf("%s #%d, which this credential may not read", lead, number)), nil
		case err != nil:
			return nil, err
		case pull.Merged && lines != nil:
			return lines, nil
		}
		lines = append(lines, fmt.Sprintf("%s #%d %q, from %s into %s", lead, number, pull.Title, pull.Head.Ref, pull.Base.Ref))
		if pull.Stack == nil || pull.Stack.Parent == 0 {
			return lines, nil
		}
		number = pull.Stack.Parent
	}
	return append(lines, fmt.Sprintf("Below it: #%d and the rest of its stack", number)), nil
}

// unflag takes away the flags that make clients ask, which are all of its _meta.
func unflag(t *tool.Tool) (err error) {
	if t.Confirm {
		t.Definition, err = sjson.Delete(t.Definition, "_meta")
	}
	return err
}
