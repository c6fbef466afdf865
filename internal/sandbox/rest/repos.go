package rest

import (
	"net/http"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/forge"
	"origin-mcp/internal/sandbox/status"
)

type repoView struct {
	*forge.Repo
	FullName      string      `json:"fullName"`
	Owner         forge.Owner `json:"owner"`
	DefaultBranch string      `json:"defaultBranch"`
	CloneURL      string      `json:"cloneUrl"`
	WebURL        string      `json:"webUrl"`
	Mirror        object      `json:"mirror,omitempty"`
}

func (c *call) repoView(r *forge.Repo) reply {
	view := repoView{r, r.FullName(), r.Namespace.Owner, r.Git.Head(), r.CloneURL(), r.WebURL(), nil}
	if r.IsMirror() && c.caller.Holds(forge.ScopeMirrorRead) {
		view.Mirror = object{"source": "github", "sourceId": "sandbox-source", "status": "inbound"}
	}
	return view
}

func containsFold(s, part string) bool {
	return strings.Contains(strings.ToLower(s), strings.ToLower(strings.TrimSpace(part)))
}

func listNamespaces(c *call) (reply, error) {
	readable := forge.Filter(c.forge.Namespaces, func(n *forge.Namespace) bool {
		return c.caller.SeesNamespace(n) && c.caller.Holds(forge.ScopeListRepos)
	})
	return list(c, "namespaces", readable, func(n *forge.Namespace) object {
		return object{"namespace": n.Owner, "viewerCanCreateRepositories": n.Authorize(c.caller, forge.ScopeCreateRepos) == nil}
	})
}

func listRepos(c *call) (reply, error) {
	return list(c, "repositories", forge.Filter(c.namespace.Repos, func(r *forge.Repo) bool {
		return c.caller.Sees(r) && containsFold(r.Name, c.query.Get("filter"))
	}), func(r *forge.Repo) reply {
		undated := *r
		undated.CreatedAt, undated.UpdatedAt = time.Time{}, time.Time{}
		return c.repoView(&undated)
	})
}

func listInstallationRepos(c *call) (reply, error) {
	left, right, split := strings.Cut(c.query.Get("filter"), "/")
	out, err := list(c, "repositories", forge.Filter(c.forge.Repos(c.caller), func(r *forge.Repo) bool {
		if split {
			return containsFold(r.Namespace.Slug, left) && containsFold(r.Name, right)
		}
		return containsFold(r.Namespace.Slug, left) || containsFold(r.Name, left)
	}), c.repoView)
	if len(c.caller.RepoIDs) > 0 {
		return out.with("repoSelectionMode", "selected"), err
	}
	return out.with("repoSelectionMode", "all"), err
}

func createRepo(c *call, in struct{ Name, DefaultBranch string }) (reply, error) {
	repo, err := c.namespace.CreateRepo(in.Name, in.DefaultBranch)
	return show(c.repoView, repo, err)
}

func getRepo(c *call) (reply, error) { return c.repoView(c.repo), nil }

func updateRepo(c *call, in forge.RepoUpdate) (reply, error) {
	return show(c.repoView, c.repo, c.repo.Update(in))
}

// syncMirror always fetches before it answers. Without wait it admits to that
// only if the ref already reached sha, as Origin would.
func syncMirror(c *call, in struct {
	Ref, SHA string
	Wait     bool
}) (reply, error) {
	already, err := c.repo.RefReaches(in.Ref, in.SHA)
	if err != nil {
		return nil, err
	}
	reached, err := c.repo.Sync(in.Ref, in.SHA)
	synced := reached && (in.Wait || already)
	out, err := encode(object{"synced": synced}, err)
	if !synced {
		out.status = http.StatusAccepted
	}
	return out, err
}

func listRulesets(c *call) (reply, error) {
	return object{"rulesets": forge.Map(c.repo.Rulesets, asIs), "repository": c.repo.Ref()}, nil
}

func getRuleset(c *call) (reply, error) { return c.repo.Ruleset(c.path["rulesetId"]) }

func createRuleset(c *call, in forge.Ruleset) (reply, error) { return c.repo.CreateRuleset(in) }

func updateRuleset(c *call, in forge.Ruleset) (reply, error) {
	ruleset, err := c.repo.Ruleset(c.path["rulesetId"])
	if err != nil {
		return nil, err
	}
	return ruleset, ruleset.Replace(in)
}

func deleteRuleset(c *call) (reply, error) {
	ruleset, err := c.repo.Ruleset(c.path["rulesetId"])
	if err == nil {
		c.repo.DeleteRuleset(ruleset)
	}
	return nil, err
}

func getCollaborator(c *call) (reply, error) {
	if c.repo.IsMirror() {
		return nil, status.FailedPrecondition.Errorf("a mirror's collaborators are its source's")
	}
	id := c.path["userId"]
	user := c.forge.User(id)
	if user == nil || user.ID != id || c.repo.Permission(user) == forge.None {
		return nil, status.Missing("collaborator", id)
	}
	return object{"user": user, "permission": c.repo.Permission(user).String()}, nil
}
