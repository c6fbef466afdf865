package repo

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin/fanout"
)

// A Target is where a commit is to go.
type Target struct {
	// Branch is a short name.
	Branch string
	// Base is the ref to create the branch from, if it is not to exist yet.
	Base string
	// Expected is the full SHA that the commit's parent must have, if any.
	Expected string
}

// Edits are what a commit is to change, before anything has been looked up.
type Edits struct {
	edit.Request
	// Scope is where Request.Everywhere applies.
	Scope Scope
	// Comments are the ids of those whose suggestions to apply.
	Comments []string
}

// A Draft is a commit that has been worked out in full, and not yet written.
type Draft struct {
	*edit.Commit
	Branch string
	// Parent is empty for the first commit of an empty repository.
	Parent string
	// NewBranch says that the branch has yet to be created at Parent.
	NewBranch bool
}

// Draft works out a commit. It writes nothing, and reads only the folders and
// files that the edits concern. If the edits themselves are refused, the draft
// comes with the error, without a Commit.
func (r Repo) Draft(ctx context.Context, origin tools.DraftingCalls, target Target, edits Edits) (*Draft, error) {
	target.Expected = strings.ToLower(target.Expected)
	request, view := &edits.Request, newTreeView(r, origin)
	request.Pinned = target.Expected != "" || fullSHA.MatchString(target.Base)
	start := sync.OnceValues(func() (*Draft, error) { return r.startOf(ctx, origin, target) })

	parent := func() (string, error) {
		draft, err := start()
		if err != nil {
			return "", err
		}
		return draft.Parent, nil
	}

	// Reading starts while the branch is being looked up, by its name if need be.
	read := func() (err error) {
		ref := cmp.Or(target.Expected, target.Base, BranchPrefix+target.Branch)
		if request.Everywhere != nil && !fullSHA.MatchString(ref) { // A search does not say which commit it saw.
			if ref, err = parent(); err != nil || ref == "" {
				return err
			}
		}
		err = fanout.Together(
			func() (err error) {
				request.Candidates, err = r.candidates(ctx, origin, ref, request.Everywhere, edits.Scope)
				return err
			},
			func() (err error) { request.Suggestions, err = r.suggestions(ctx, origin, edits.Comments); return err },
		)
		if err != nil {
			return err
		}
		return view.load(ctx, ref, parent, request.Needs())
	}
	err := fanout.Together(func() error { _, err := start(); return err }, read)
	if err != nil {
		return nil, err
	}
	draft, _ := start()
	draft.Commit, err = build(ctx, view, request)
	return draft, err
}

// startOf returns a draft with no changes yet.
func (r Repo) startOf(ctx context.Context, origin tools.ResolvingCalls, target Target) (*Draft, error) {
	var head, base string
	var empty bool
	err := fanout.Together(
		func() (err error) { head, empty, err = r.head(ctx, origin, target.Branch); return err },
		func() (err error) {
			if target.Base != "" {
				base, err = r.CommitSHA(ctx, origin, target.Base)
			}
			return fault.Prefix(err, "base")
		},
	)
	draft := &Draft{Branch: target.Branch, Parent: strings.ToLower(cmp.Or(head, base)), NewBranch: head == ""}
	switch {
	case empty && target.Expected == "" && target.Base == "":
		return draft, nil
	case empty:
		return nil, fault.New(fault.FailedPrecondition, "the repository is empty; leave out base and expectedHeadSha to make its first commit")
	case err != nil:
		return nil, err
	case draft.Parent == "":
		return nil, fault.New(fault.NotFound, "there is no branch %.200q in %s; to create it, give base", target.Branch, r.FullName())
	case target.Expected != "" && head != "" && head != target.Expected:
		return nil, fault.New(fault.FailedPrecondition, "%s is at %s, not at expectedHeadSha; read again what you would overwrite", target.Branch, head)
	case target.Expected != "" && draft.Parent != target.Expected:
		return nil, fault.New(fault.FailedPrecondition, "base is at %s, not at expectedHeadSha; to start from that commit, give it as base", base)
	case target.Expected == "" && base != "" && !strings.EqualFold(base, draft.Parent):
		// It is someone else's, or this call has been made before.
		return nil, fault.New(fault.AlreadyExists, "%s exists, at %s; to commit on top of that leave out base, or else choose another name", target.Branch, head)
	}
	return draft, nil
}

// head returns where a branch is, or "" if there is none.
func (r Repo) head(ctx context.Context, origin tools.GetRefCaller, branch string) (sha string, emptyRepository bool, err error) {
	ref, err := origin.GetRef(ctx, &tools.GetRefRequest{Owner: r.Owner, Name: r.Name, Ref: "heads/" + branch})
	failure, failed := errors.AsType[*fault.Failure](err)
	switch {
	case err == nil:
		return ref.SHA, false, nil
	case failed && failure.Code == fault.NotFound:
		return "", false, nil
	case failed && failure.Code.Category() == fault.CategoryConflict:
		return "", true, nil
	}
	return "", false, err
}

// build plans a request over what has been listed, and reads what the plan needs.
func build(ctx context.Context, view *treeView, request *edit.Request) (*edit.Commit, error) {
	plan, err := edit.NewPlan(request, view.tree)
	if err != nil {
		return nil, refusal(err)
	}
	needed, useful := plan.Reads()
	contents, err := view.read(ctx, needed, useful)
	if err != nil {
		return nil, err
	}
	commit, err := plan.Commit(contents)
	if err != nil {
		return nil, refusal(err)
	}
	return commit, nil
}

// refusal makes a failure of an error of package edit.
func refusal(err error) error {
	code := fault.InvalidArgument
	switch {
	case errors.Is(err, edit.ErrNoFile):
		code = fault.NotFound
	case errors.Is(err, edit.ErrNoChange):
		code = fault.FailedPrecondition
	}
	return fault.New(code, "%v", err)
}
