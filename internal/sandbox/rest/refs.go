package rest

import (
	"cmp"
	"strings"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

func listBranches(c *call) (reply, error) {
	return list(c, "branches", c.repo.Git.Refs(git.Heads), func(ref git.Ref) object {
		return object{"name": strings.TrimPrefix(ref.Name, git.Heads), "commit": shaRef{ref.Object.SHA}}
	})
}

func getRef(c *call) (reply, error) {
	ref, ok := c.repo.Git.Ref(forge.FullRef(c.path["ref"]))
	if !ok {
		return nil, status.Missing("ref", c.path["ref"])
	}
	return ref, nil
}

func listMatchingRefs(c *call) (reply, error) {
	prefix := forge.FullRef(cmp.Or(c.path["ref"], c.query.Get("ref")))
	if head, ok := c.repo.Git.Ref(prefix); ok && prefix == "HEAD" {
		return []git.Ref{head}, nil
	}
	return forge.Map(c.repo.Git.Refs(prefix), asIs), nil
}

func createRef(c *call, in struct{ Ref, SHA string }) (reply, error) {
	return c.repo.CreateBranch(c.caller, in.Ref, in.SHA)
}

func deleteRef(c *call) (reply, error) { return nil, c.repo.DeleteBranch(c.caller, c.path["ref"]) }

func getTag(c *call) (reply, error) {
	sha, _, err := c.object("tag")
	if err != nil {
		return nil, err
	}
	return c.repo.Git.Tag(sha)
}
