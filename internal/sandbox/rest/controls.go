package rest

import (
	"cmp"
	"net/http"
	"time"

	"origin-mcp/internal/sandbox/status"
)

// controls are what Origin's API cannot do to a repository.
type controls struct {
	Name         *string
	VersionDelay *string
	MergeQueue   *bool
}

// ControlRepo applies controls to the repository that the path names, for its
// admin. Origin has no such endpoint.
func (a *API) ControlRepo(w http.ResponseWriter, r *http.Request) {
	respond(w, r, func() (response, error) { return encode(nil, a.controlRepo(r)) })
}

func (a *API) controlRepo(r *http.Request) error {
	var in controls
	principal, authErr := a.issuer.Check(bearer(r))
	body, err := readBody(r)
	if err := cmp.Or(authErr, err, unmarshal(body, &in)); err != nil {
		return err
	}
	if in == (controls{}) {
		return status.Invalid("body", "give name, versionDelay or mergeQueue")
	}
	delay, err := time.ParseDuration(*cmp.Or(in.VersionDelay, new("0")))
	if err != nil || delay < 0 {
		return status.Invalid("versionDelay", `must be a duration, such as "5s"`)
	}
	a.forge.Lock()
	defer a.forge.Unlock()
	repo, err := a.forge.Repo(&principal.Caller, r.PathValue("owner"), r.PathValue("repo"))
	if err == nil {
		err = repo.Authorize(&principal.Caller, "repository:settings:write")
	}
	if err == nil && in.Name != nil {
		err = repo.Rename(*in.Name)
	}
	if err == nil && in.VersionDelay != nil {
		err = repo.SetVersionDelay(delay)
	}
	if err == nil && in.MergeQueue != nil {
		err = repo.SetMergeQueue(*in.MergeQueue)
	}
	if err != nil {
		return err
	}
	return repo.React()
}
