package forge

import (
	"cmp"
	"log/slog"
	"time"

	"origin-mcp/internal/sandbox/status"
)

// React does what a change to the repository sets off. Almost any write can
// lift the last blocker of some pull request.
func (r *Repo) React() error {
	if r.Watch != nil {
		if err := r.Watch(); err != nil {
			return err
		}
	}
	return r.runAutoMerges()
}

// After makes a change once some time has passed. It takes the forge's lock.
func (r *Repo) After(delay time.Duration, change func() error) {
	f := r.Namespace.forge
	time.AfterFunc(delay, func() {
		f.Lock()
		defer f.Unlock()
		if f.Store.Closed() {
			return
		}
		if err := cmp.Or(change(), r.React()); err != nil && !f.Store.Closed() {
			slog.Error("a delayed change failed", "repo", r.FullName(), "error", err)
		}
	})
}

// SetVersionDelay says how long later pushes take to become versions. Earlier
// ones become versions now.
func (r *Repo) SetVersionDelay(delay time.Duration) error {
	r.versionDelay = delay
	return r.recordVersions()
}

func (r *Repo) recordVersions() error {
	for _, p := range Filter(r.Pulls, (*Pull).awaitsVersion) {
		if err := p.addVersion(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pull) awaitsVersion() bool {
	return p.IsOpen() && p.Repo.Git.Tip(p.Head) != p.Latest().HeadSHA
}

type queuedMerge struct {
	pull   *Pull
	caller *Caller
	head   string
	opts   MergeOptions
}

// SetMergeQueue says whether merges are queued. Turning it off lands those
// that are, in order, and drops any that can no longer merge.
func (r *Repo) SetMergeQueue(on bool) error {
	for r.queueing = on; !on && len(r.queue) > 0; r.queue = r.queue[1:] {
		next := r.queue[0]
		if _, err := next.pull.Merge(next.caller, next.head, next.opts); err != nil && !refused(err) {
			return err
		}
	}
	return nil
}

// refused reports whether the state of things is what stopped a change.
func refused(err error) bool {
	code := status.Of(err).Code
	return code == status.FailedPrecondition || code == status.Aborted
}
