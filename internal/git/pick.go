package git

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

// A Pick is a change to apply or undo: that of a commit, against its first parent.
type Pick struct {
	SHA string
	// Since, if set, widens the change to all that SHA has and Since has not.
	Since string
	// Message, if set, stands for the commit's own.
	Message string
}

// A step makes, on top of a branch, the change from one commit to another.
type step struct {
	from, to *Commit
	// source is the commit that the caller knows the step by, and name its label.
	source *Commit
	name   string
	// like gives the new commit its author and message.
	like Commit
}

// A replay is a series of steps by one committer.
type replay struct {
	*Scratch
	committer Person
	resolver  *resolver
	outcome   Outcome
	// foreseen blobs are fetched along with the next step's.
	foreseen []string
}

// endsInTrailers matches lines such as Co-authored-by, which count only in the last paragraph.
var endsInTrailers = regexp.MustCompile(`\n\n(([\w-]+:|\(cherry picked from commit) .*\n)+$`)

// CherryPick applies changes to a branch in order, as git cherry-pick -x does.
func (s *Scratch) CherryPick(ctx context.Context, onto Side, picks []Pick, committer Person, resolutions []Resolution) (*Outcome, error) {
	return s.pick(ctx, onto, picks, committer, resolutions, func(st *step) {
		message := strings.TrimRight(st.like.Message, "\n") + "\n"
		if !endsInTrailers.MatchString(message) {
			message += "\n"
		}
		st.like.Message = fmt.Sprintf("%s(cherry picked from commit %s)\n", message, st.source.SHA)
	})
}

// Revert undoes changes on a branch in order, as git revert does.
func (s *Scratch) Revert(ctx context.Context, onto Side, picks []Pick, committer Person, resolutions []Resolution) (*Outcome, error) {
	return s.pick(ctx, onto, picks, committer, resolutions, func(st *step) {
		message := fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.\n", st.like.Subject(), st.source.SHA)
		st.like = Commit{Draft: Draft{Message: message, Author: committer}, encodingHeader: st.like.encodingHeader}
		st.from, st.to, st.name = st.to, st.from, "undoing "+st.name
	})
}

func (s *Scratch) pick(ctx context.Context, onto Side, picks []Pick, committer Person, resolutions []Resolution, adapt func(*step)) (*Outcome, error) {
	r, err := s.newReplay(committer, resolutions)
	if err != nil {
		return nil, err
	}
	if len(picks) > MaxCommits {
		return nil, fault.Argument("one call takes at most %d commits", MaxCommits)
	}
	tips := []string{onto.SHA}
	for _, pick := range picks {
		tips = append(tips, pick.SHA)
	}
	if err := s.fetchCommits(ctx, 2, tips...); err != nil {
		return nil, err
	}
	commits, err := s.commits(ctx, tips...)
	if err != nil {
		return nil, err
	}
	steps, err := s.steps(ctx, commits[1:])
	if err != nil {
		return nil, err
	}
	for i, pick := range picks {
		if err := s.widen(ctx, &steps[i], pick); err != nil {
			return nil, err
		}
		adapt(&steps[i])
	}
	if err := r.foresee(ctx, onto.SHA, steps); err != nil {
		return nil, err
	}
	head := commits[0]
	for _, st := range steps {
		if head, err = r.apply(ctx, onto.Name, head, st, false); head == nil {
			return &Outcome{Stop: r.outcome.Stop}, err
		}
	}
	r.outcome.Heads = []string{head.SHA}
	return r.resolver.finish(&r.outcome)
}

// widen gives a step what a pick says beyond its commit.
func (s *Scratch) widen(ctx context.Context, st *step, pick Pick) error {
	if pick.Message != "" {
		st.like.Message, st.like.encodingHeader = pick.Message, ""
	}
	if pick.Since == "" {
		return nil
	}
	bases, err := s.mergeBases(ctx, pick.SHA, pick.Since)
	if err != nil {
		return err
	}
	from, err := s.commits(ctx, bases[0])
	if err == nil {
		st.from = from[0]
	}
	return err
}

func (s *Scratch) newReplay(committer Person, resolutions []Resolution) (*replay, error) {
	resolver, err := newResolver(resolutions)
	return &replay{Scratch: s, committer: committer, resolver: resolver}, err
}

// steps returns the steps that repeat commits.
func (s *Scratch) steps(ctx context.Context, commits []*Commit) ([]step, error) {
	shas := make([]string, len(commits))
	for i, c := range commits {
		parents, err := s.parents(ctx, c)
		if err != nil {
			return nil, err
		}
		shas[i] = parents[0]
	}
	parents, err := s.commits(ctx, shas...)
	steps := make([]step, len(parents))
	for i, parent := range parents {
		c := commits[i]
		steps[i] = step{from: parent, to: c, source: c, name: "commit " + c.SHA[:7], like: *c}
	}
	return steps, err
}

// parents returns what to compare c with: for a root, a commit with no files.
func (s *Scratch) parents(ctx context.Context, c *Commit) ([]string, error) {
	if len(c.Parents) > 0 {
		return c.Parents, nil
	}
	nothing, err := s.standIn(ctx, emptyTree)
	if err != nil {
		return nil, err
	}
	return []string{nothing.SHA}, nil
}

// foresee notes the blobs that steps will need on top of onto, renames apart, so
// that a long series does not cost a request for each step.
func (r *replay) foresee(ctx context.Context, onto string, steps []step) error {
	if len(steps) < 2 {
		return nil
	}
	var spans []span
	for _, st := range steps {
		spans = append(spans, span{st.from.SHA, onto}, span{st.from.SHA, st.to.SHA})
	}
	diffs, err := r.diff(ctx, spans)
	for pair := range slices.Chunk(diffs, 2) {
		r.foreseen = append(r.foreseen, changedByBoth(pair[0], pair[1])...)
	}
	return err
}

// apply makes a step on top of head, and returns the new head. That is nil if
// it fails or stops at conflicts.
func (r *replay) apply(ctx context.Context, branch string, head *Commit, st step, keepEmpty bool) (*Commit, error) {
	if err := r.prepareMerge(ctx, []string{st.from.SHA}, head.SHA, st.to.SHA, r.foreseen...); err != nil {
		return nil, err
	}
	r.foreseen = nil
	// Before 2.40, git merge-tree cannot be told the base, so it is made the
	// parent of both sides.
	ours, err := r.standIn(ctx, head.Tree, st.from.SHA)
	if err != nil {
		return nil, err
	}
	theirs, err := r.standIn(ctx, st.to.Tree, st.from.SHA)
	if err != nil {
		return nil, err
	}
	tree, stop, err := r.mergeTrees(ctx, Side{branch, ours.SHA}, Side{st.name, theirs.SHA}, r.resolver)
	switch {
	case err != nil:
		return nil, err
	case stop != nil:
		stop.Commit, r.outcome.Stop = st.source, stop
		return nil, nil
	case tree == head.Tree && !keepEmpty:
		r.outcome.Skipped = append(r.outcome.Skipped, st.source)
		return head, nil
	}
	next, err := r.commit(ctx, st.like, r.committer, tree, head.SHA)
	if err != nil {
		return nil, err
	}
	return next, nil
}
