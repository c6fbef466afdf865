package weblink

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"origin-mcp/internal/fault"
)

// Param is the parameter that takes a link. No schema lists it.
const Param = "url"

// A Lookup asks Origin what a link cannot say by itself.
type Lookup interface {
	// Split divides the link's place into a ref and a path.
	Split(context.Context, Link) (ref, path string, err error)
	// Head returns the head SHA of the link's pull request.
	Head(context.Context, Link) (string, error)
	// Thread returns the id of the thread that holds the link's comment.
	Thread(context.Context, Link) (string, error)
}

// A Call is a tool's arguments, one of which may be a link.
type Call struct {
	// Params are the tool's listed parameters.
	Params    []string
	Arguments map[string]json.RawMessage
	Lookup    Lookup
}

// Expand replaces the link by the arguments that it stands for, as far as the tool
// has them. A ref, path or line that the caller gave beats the link's, so that a
// link can be used again to read on; another repository or pull request is refused.
func (c Call) Expand(ctx context.Context) error {
	if c.takes(Param) || !c.takes("owner") || !c.takes("name") {
		return nil
	}
	text := c.text(Param)
	if delete(c.Arguments, Param); text == "" {
		return nil
	}
	l, err := Parse(text)
	if err != nil {
		return fault.Argument("url: %v", err)
	}
	if err := c.setRepository(l); err != nil {
		return err
	}
	switch {
	case l.Commit != "" && (c.takes("commits") || c.takesRevision()):
		if !c.has("number") {
			c.offer("commits", []string{l.Commit})
		}
		c.offerRevision(l.Commit)
	case l.Number > 0:
		if err := c.setPullRequest(ctx, l); err != nil || l.Comment == "" {
			return err
		}
		return c.setComment(ctx, l)
	case l.Place != "" && c.takesRevision():
		return c.setPlace(ctx, l)
	case c.takes("ref"):
		c.offer("path", "") // The root.
	}
	return nil
}

func (c Call) setRepository(l Link) error {
	if strings.EqualFold(c.text("name"), l.Owner+"/"+l.Name) {
		delete(c.Arguments, "name")
	}
	if err := c.insist("owner", l.Owner); err != nil {
		return err
	}
	return c.insist("name", l.Name)
}

func (c Call) setPullRequest(ctx context.Context, l Link) error {
	if !c.takes("number") {
		if !c.takesRevision() || c.hasRevision() {
			return nil
		}
		// Or a read would be of the default branch, and pass for the pull request's.
		head, err := c.Lookup.Head(ctx, l)
		c.offerRevision(head)
		return err
	}
	return c.insist("number", strconv.FormatInt(l.Number, 10))
}

func (c Call) setComment(ctx context.Context, l Link) error {
	c.offer("commentId", l.Comment)
	showsThreads := c.takes("threadIds") && slices.Contains([]string{"", "threads", "comments"}, strings.ToLower(c.text("view")))
	if !showsThreads && !c.takes("threadId") || c.has("threadId", "threadIds") {
		return nil
	}
	thread, err := c.Lookup.Thread(ctx, l)
	c.offer("threadId", thread)
	c.offer("threadIds", []string{thread})
	return err
}

func (c Call) setPlace(ctx context.Context, l Link) error {
	ref, path, err := c.Lookup.Split(ctx, l)
	if err != nil {
		return err
	}
	if path != "" && !c.takes("ref") {
		return fault.Argument("url: names a path, which this tool would ignore; get_file_contents reads it")
	}
	if c.offerRevision(ref); !c.takes("ref") {
		return nil
	}
	if l.StartLine > 0 && !c.has("path", "startLine", "endLine") {
		c.offer("startLine", l.StartLine)
		c.offer("endLine", l.EndLine)
	}
	if !c.has("path") { // It is also another name for filterPath.
		c.offer("filterPath", path)
	}
	c.offer("path", path)
	c.offer("paths", []string{path})
	return nil
}

func (c Call) takes(param string) bool { return slices.Contains(c.Params, param) }

func (c Call) takesRevision() bool { return c.takes("ref") || c.takes("sha") }

// hasRevision counts branch only where it is another name for ref.
func (c Call) hasRevision() bool { return c.has("ref", "sha") || c.has("branch") && !c.takes("branch") }

// text returns an argument without any quotes, or "" if it is one that fills a gap.
func (c Call) text(param string) string {
	text := string(c.Arguments[param])
	_ = json.Unmarshal(c.Arguments[param], &text) // What is no string stays as it is.
	if slices.Contains([]string{"null", "0", "[]"}, text) {
		return ""
	}
	return text
}

// has reports whether the caller gave any of the parameters.
func (c Call) has(params ...string) bool {
	return slices.ContainsFunc(params, func(param string) bool { return c.text(param) != "" })
}

// offer sets a parameter that the tool takes and the caller has not given.
func (c Call) offer(param string, value any) {
	if c.takes(param) && !c.has(param) {
		c.Arguments[param], _ = json.Marshal(value) // Texts and numbers always encode.
	}
}

func (c Call) offerRevision(revision string) {
	switch {
	case c.hasRevision():
	case c.takes("ref"):
		c.offer("ref", revision)
	default:
		c.offer("sha", revision)
	}
}

// insist sets a parameter, and refuses another value for it.
func (c Call) insist(param, value string) error {
	if given := c.text(param); given != "" && !strings.EqualFold(given, value) {
		return fault.Argument("%s: is %.100q, but url gives %.100q; give only one", param, given, value)
	}
	c.offer(param, value)
	return nil
}
