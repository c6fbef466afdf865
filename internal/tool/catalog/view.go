package catalog

import (
	"fmt"
	"strings"

	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

// A View is the catalog as one request has it.
type View struct {
	catalog *Catalog
	// callable is enforced. listed is the part of it that is of use to the
	// caller, which only tidies the list: Origin judges the calls.
	callable, listed Set
	readOnly         bool
}

// View returns the offered tools, of which it lists those in usable, a result
// of [Catalog.Usable].
func (c *Catalog) View(usable Set) View {
	usable.keepOnly(c.offered)
	return View{catalog: c, callable: c.offered, listed: usable, readOnly: c.readOnly}
}

// Narrow removes what the selection leaves out. It can add nothing.
func (v *View) Narrow(selection Selection) error {
	picked, _, err := v.catalog.pick(selection, v.callable)
	v.callable.keepOnly(picked)
	v.listed.keepOnly(picked)
	v.readOnly = v.readOnly || selection.ReadOnly
	return err
}

// List writes the array of the listed tools' definitions.
func (v *View) List(out *wire.Writer) {
	out.Expect(len(out.Buf) + v.catalog.size())
	out.BeginArray()
	for i, definition := range v.catalog.definitions {
		if v.listed.has(i) {
			out.Raw(definition())
		}
	}
	out.EndArray()
}

// Lookup returns the named tool, with an error if it may not be called. The
// tool is nil if there is none of that name.
func (v *View) Lookup(name []byte) (*tool.Tool, error) {
	i, known := v.catalog.index[string(name)]
	if !known {
		return nil, v.catalog.unknownTool(string(name), v.listed.has)
	}
	t := &v.catalog.tools[i]
	if !v.callable.has(i) {
		return t, fmt.Errorf("the tool %s is not available: %s", t.Name, v.whyNotCallable(i))
	}
	return t, nil
}

func (v *View) whyNotCallable(i int) string {
	switch c := v.catalog; {
	case v.readOnly && c.writers.has(i):
		return "it writes, and access is read-only"
	case c.noGit != nil && c.gitUsers.has(i):
		return "on the server, " + c.noGit.Error()
	case c.excluded.has(i):
		return "--exclude-tools names it"
	case !c.offered.has(i):
		return fmt.Sprintf("its toolset, %s, is not in --toolsets", strings.Join(c.tools[i].Toolsets, " or "))
	}
	return "the request's X-MCP headers leave it out"
}
