package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"origin-mcp/internal/tool"
	"origin-mcp/internal/tool/input"
)

// A Checkout is the working copy that one person's server was started in.
type Checkout struct {
	Owner, Name string
	// Branch is empty if HEAD is detached.
	Branch string
}

// Checkout returns the one whose repository is the default, or nil.
func (s *Server) Checkout() *Checkout { return s.config.Checkout }

// introduce adds to the first line of instructions, which is all that Codex shows.
func (c *Checkout) introduce(instructions string) string {
	if c == nil {
		return instructions
	}
	first, rest, _ := strings.Cut(instructions, "\n")
	first += fmt.Sprintf(" owner and name default to this checkout's repository, %s/%s", c.Owner, c.Name)
	if c.Branch != "" {
		first += fmt.Sprintf(", which was on branch %.100q at the start", c.Branch)
	}
	return first + ".\n" + rest
}

// becomeDefault makes owner and name optional in a tool that requires both. One
// that does not, such as a search, already means something by their absence.
func (c *Checkout) becomeDefault(t *tool.Tool) error {
	const requiredPath = "inputSchema.required"
	var required []string
	for _, name := range gjson.Get(t.Definition, requiredPath).Array() {
		required = append(required, name.Str)
	}
	if !slices.Contains(required, "owner") || !slices.Contains(required, "name") {
		return nil
	}
	required = slices.DeleteFunc(required, func(name string) bool { return name == "owner" || name == "name" })

	var errs [3]error
	t.Definition, errs[0] = sjson.Set(t.Definition, requiredPath, required)
	t.Definition, errs[1] = sjson.Set(t.Definition, "inputSchema.properties.owner.default", c.Owner)
	t.Definition, errs[2] = sjson.Set(t.Definition, "inputSchema.properties.name.default", c.Name)
	t.Home = &input.Repository{Owner: c.Owner, Name: c.Name}
	return errors.Join(errs[:]...)
}
