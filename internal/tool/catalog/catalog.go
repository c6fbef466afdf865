// Package catalog decides who sees, and who may call, which tool. It is the one
// place that does, whatever the transport.
package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"origin-mcp/internal/fault/suggest"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

// AllToolsets is the name that stands for every toolset.
const AllToolsets = "all"

// A Selection picks the tools of Toolsets and those in Tools, less those in
// Exclude and, if ReadOnly, those that write.
type Selection struct {
	Toolsets, Tools, Exclude []string
	ReadOnly                 bool
	// NoGit says why the git program cannot be run. If it is set, the tools that
	// always need it are left out too.
	NoGit error
}

// A Catalog is every tool, and the ones that a server offers. It is safe for
// concurrent use.
type Catalog struct {
	tools []tool.Tool
	// definitions compacts each tool's entry when it is first listed.
	definitions       []func() wire.Raw
	index             map[string]int
	byName, groups    names
	writers, gitUsers Set

	offered  Set
	excluded Set
	readOnly bool
	noGit    error
	scopes   []string
}

// New returns a catalog that offers the selected tools: the default toolset if
// the selection names neither toolsets nor tools. scopes, unless empty, are all
// that any caller has.
func New(tools []tool.Tool, selection Selection, scopes []string) (*Catalog, error) {
	if len(tools) > maxTools {
		return nil, fmt.Errorf("there are %d tools, and a catalog holds at most %d", len(tools), maxTools)
	}
	c := &Catalog{
		tools:    tools,
		index:    make(map[string]int, len(tools)),
		byName:   names{noun: "tool", sets: make(map[string]Set, len(tools))},
		groups:   names{noun: "toolset", sets: map[string]Set{}},
		readOnly: selection.ReadOnly,
		noGit:    selection.NoGit,
	}
	for i := range tools {
		t := &tools[i]
		c.definitions = append(c.definitions, sync.OnceValue(func() wire.Raw { return wire.Raw(gjson.Get(t.Definition, "@ugly").Raw) }))
		c.index[t.Name] = i
		c.byName.add(t.Name, i)
		for _, toolset := range t.Toolsets {
			c.groups.add(toolset, i)
		}
		c.groups.add(AllToolsets, i)
		if !t.ReadOnly {
			c.writers.add(i)
		}
		if len(t.Needs) > 0 && !slices.ContainsFunc(t.Needs, func(need tool.Need) bool { return !need.Git }) {
			c.gitUsers.add(i)
		}
	}

	var err error
	if c.scopes, err = parseScopes(scopes); err != nil {
		return nil, err
	}
	if c.offered, c.excluded, err = c.pick(selection, c.groups.sets[tool.DefaultToolset]); err != nil {
		return nil, err
	}
	if c.offered == (Set{}) {
		return nil, errors.Join(errors.New("no tool is left: check --toolsets, --tools, --exclude-tools and --read-only"), c.noGit)
	}
	return c, nil
}

// pick resolves a selection, starting from fallback if it includes nothing.
func (c *Catalog) pick(selection Selection, fallback Set) (picked, excluded Set, err error) {
	picked, badToolset := c.groups.union(selection.Toolsets)
	single, badTool := c.byName.union(selection.Tools)
	excluded, badExclusion := c.byName.union(selection.Exclude)
	if picked.addAll(single); picked == (Set{}) {
		picked = fallback
	}
	picked.removeAll(excluded)
	if selection.ReadOnly {
		picked.removeAll(c.writers)
	}
	if selection.NoGit != nil {
		picked.removeAll(c.gitUsers)
	}
	return picked, excluded, cmp.Or(badToolset, badTool, badExclusion)
}

// size returns about how many bytes the longest list has.
func (c *Catalog) size() (size int) {
	for i, definition := range c.definitions {
		if c.offered.has(i) {
			size += len(definition()) + len(",")
		}
	}
	return size
}

// ToolNames lists every tool, offered or not.
func (c *Catalog) ToolNames() []string { return slices.Clone(c.byName.order) }

// ToolsetNames lists what a selection's Toolsets may hold.
func (c *Catalog) ToolsetNames() []string { return slices.Clone(c.groups.order) }

// Find returns a tool, offered or not, for a person to read about.
func (c *Catalog) Find(name string) (*tool.Tool, error) {
	if i, ok := c.index[name]; ok {
		return &c.tools[i], nil
	}
	return nil, c.unknownTool(name, func(int) bool { return true })
}

// unknownTool suggests one of the tools in among. A model follows a suggestion,
// so it is never one that writes.
func (c *Catalog) unknownTool(name string, among func(i int) bool) error {
	var reads []string
	for i, candidate := range c.byName.order {
		if among(i) && !c.writers.has(i) {
			reads = append(reads, candidate)
		}
	}
	return unknown(c.byName.noun, name, reads)
}

// names maps the names of tools, or of toolsets, to the tools they stand for.
type names struct {
	noun  string
	order []string
	sets  map[string]Set
}

func (n *names) add(name string, i int) {
	set, known := n.sets[name]
	if !known {
		n.order = append(n.order, name)
	}
	set.add(i)
	n.sets[name] = set
}

// union resolves lists of names that are separated by commas.
func (n *names) union(lists []string) (all Set, err error) {
	for _, list := range lists {
		for name := range strings.SplitSeq(list, ",") {
			name = strings.TrimSpace(name)
			set, known := n.sets[name]
			if !known && name != "" {
				return Set{}, unknown(n.noun, name, n.order)
			}
			all.addAll(set)
		}
	}
	return all, nil
}

func unknown(noun, name string, known []string) error {
	return fmt.Errorf("unknown %s %.100q%s", noun, name, suggest.Hint(name, known))
}
