package forge

import (
	"cmp"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/status"
)

// AutoMerge is a request to merge as soon as that is possible.
type AutoMerge struct {
	EnabledBy Actor     `json:"enabledBy"`
	EnabledAt time.Time `json:"enabledAt"`
	MergeOptions
	caller *Caller
	asked  MergeOptions // before the default method was filled in
}

// EnableAutoMerge records a request to merge. [Repo.React] acts on it.
func (p *Pull) EnableAutoMerge(c *Caller, opts MergeOptions) error {
	if c.User != nil && c.App != nil {
		return status.PermissionDenied.Errorf("an installation user token cannot enable auto-merge")
	}
	if opts.Title != "" && strings.TrimSpace(opts.Title) == "" || strings.ContainsAny(opts.Title, "\r\n\x00") {
		return status.Invalid("commitTitle", "must be one line, and not blank")
	}
	if opts.Message != "" {
		if err := checkMessage("commitMessage", opts.Message); err != nil {
			return err
		}
	}
	method, err := p.Repo.chooseMethod(opts.Method, nil)
	if err := cmp.Or(p.Repo.writable(), p.requireOpen(), err); err != nil {
		return err
	}
	p.AutoMerge = &AutoMerge{c.Actor(), Now(), MergeOptions{method, opts.Title, opts.Message}, c, opts}
	p.touch()
	return nil
}

// runAutoMerges merges each pull request that asked for it and now can be merged.
func (r *Repo) runAutoMerges() error {
	for _, p := range r.Pulls {
		auto := p.AutoMerge
		if auto == nil || r.queueing || len(p.landing()) > 1 {
			continue
		}
		if r.Authorize(auto.caller, ScopeContentsWrite) != nil {
			p.AutoMerge = nil
			continue
		}
		switch _, err := p.Merge(auto.caller, "", auto.asked); {
		case err == nil:
			return r.runAutoMerges() // the merge may have freed an earlier one
		case !refused(err):
			return err
		}
	}
	return nil
}
