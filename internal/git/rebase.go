package git

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

// A Branch is one of a stack to rebase.
type Branch struct {
	Side
	// Parent is the name of the earlier branch that this one stands on. It is
	// empty for one that stands on the rebase's target.
	Parent string
	// Inherited are commits that, with their ancestors, are not the branch's
	// own: the head of a parent that was squashed or rewritten. Origin may no
	// longer serve them.
	Inherited []string
}

// A plan is what to repeat of a branch.
type plan struct {
	steps []step
	// upstream is the head of the branch's base, before the rebase.
	upstream     string
	mayHaveTwins bool
}

// Rebase rebases a stack of branches as git rebase does: it keeps authors and
// messages, and leaves out merges and the commits whose change is there already.
func (s *Scratch) Rebase(ctx context.Context, onto Side, stack []Branch, committer Person, resolutions []Resolution) (*Outcome, error) {
	r, err := s.newReplay(committer, resolutions)
	if err != nil {
		return nil, err
	}
	plans, err := r.plan(ctx, onto.SHA, stack)
	if err != nil {
		return nil, err
	}
	target, err := s.commits(ctx, onto.SHA)
	if err != nil {
		return nil, err
	}
	heads := map[string]*Commit{"": target[0]}
	for i, branch := range stack {
		name := onto.Name
		if branch.Parent != "" { // It now has the target's changes too.
			name = branch.Parent + ", already rebased on " + onto.Name
		}
		if heads[branch.Name], err = r.rebase(ctx, name, heads[branch.Parent], branch, plans[i]); err != nil {
			return nil, err
		}
		if stop := r.outcome.Stop; stop != nil {
			stop.Branch = i
			return &Outcome{Stop: stop}, nil
		}
		r.outcome.Heads = append(r.outcome.Heads, heads[branch.Name].SHA)
	}
	return r.resolver.finish(&r.outcome)
}

func (r *replay) plan(ctx context.Context, onto string, stack []Branch) ([]plan, error) {
	gone, err := r.fetchStack(ctx, onto, stack)
	if err != nil {
		return nil, err
	}
	// below lists, for each branch, the commits that its children do not own.
	below := map[string][]string{"": {onto}}
	plans, all := make([]plan, len(stack)), []step(nil)
	for i, branch := range stack {
		bases := below[branch.Parent]
		below[branch.Name] = append([]string{branch.SHA}, bases...)
		inherited := slices.DeleteFunc(slices.Clone(branch.Inherited), func(sha string) bool { return slices.Contains(gone, sha) })
		own, err := r.ownCommits(ctx, branch.Side, bases, inherited)
		if err != nil {
			return nil, err
		}
		if len(all)+len(own) > MaxCommits {
			return nil, fault.New(fault.OutOfRange, "that would rebase over %d commits, the most that a call does; merge the base instead", MaxCommits)
		}
		steps, err := r.steps(ctx, own)
		if err != nil {
			return nil, err
		}
		plans[i], all = plan{steps: steps, upstream: bases[0]}, append(all, steps...)
		if err := r.foreseeTwins(ctx, branch.SHA, &plans[i]); err != nil {
			return nil, err
		}
	}
	return plans, r.foresee(ctx, onto, all)
}

// ownCommits returns what a branch adds to its bases, oldest first. It skips the
// commits that the branch has only inherited.
func (r *replay) ownCommits(ctx context.Context, branch Side, bases, inherited []string) (own []*Commit, err error) {
	ahead, err := r.Range(ctx, branch.SHA, bases...)
	if err != nil {
		return nil, err
	}
	if len(ahead) > 0 && len(ahead[len(ahead)-1].Parents) == 0 {
		if _, err := r.mergeBases(ctx, branch.SHA, bases[0]); err != nil {
			return nil, err
		}
	}
	kept, beyond := map[string]bool{}, ahead
	if len(inherited) > 0 {
		beyond, err = r.Range(ctx, branch.SHA, slices.Concat(bases, inherited)...)
	}
	for _, c := range beyond {
		kept[c.SHA] = true
	}
	for _, c := range slices.Backward(ahead) {
		if kept[c.SHA] {
			own = append(own, c)
		} else {
			r.outcome.Skipped = append(r.outcome.Skipped, c)
		}
	}
	return own, err
}

// fetchStack fetches a stack's commits, and returns the inherited ones that are gone.
func (s *Scratch) fetchStack(ctx context.Context, onto string, stack []Branch) (gone []string, err error) {
	tips, inherited := []string{onto}, []string(nil)
	for _, branch := range stack {
		tips, inherited = append(tips, branch.SHA), append(inherited, branch.Inherited...)
	}
	if err := s.fetchCommits(ctx, s.program.forkDepth, slices.Concat(tips, inherited)...); !fault.Is(err, fault.NotFound) {
		return nil, err
	}
	if err := s.fetchCommits(ctx, s.program.forkDepth, tips...); err != nil {
		return nil, err
	}
	for _, sha := range unique(inherited) {
		if err := s.fetchCommits(ctx, s.program.forkDepth, sha); fault.Is(err, fault.NotFound) {
			gone = append(gone, sha)
		} else if err != nil {
			return nil, err
		}
	}
	return gone, nil
}

// foreseeTwins notes the blobs of the commits, on the branch and upstream, that
// change the same paths as one on the other side. git compares their patches.
func (r *replay) foreseeTwins(ctx context.Context, head string, p *plan) error {
	output, err := r.run(ctx, "", "rev-list", "--no-merges", "--parents", "--left-right", p.upstream+"..."+head)
	if err != nil {
		return err
	}
	var spans []span
	var sides []byte
	for line := range strings.Lines(output) {
		shas := strings.Fields(line[1:])
		parents, err := r.parents(ctx, &Commit{Parents: shas[1:]})
		if err != nil {
			return err
		}
		spans, sides = append(spans, span{parents[0], shas[0]}), append(sides, line[0])
	}
	diffs, err := r.diff(ctx, spans)
	byPaths := map[string]map[byte][]string{}
	for i, changes := range diffs {
		var paths strings.Builder
		for _, c := range changes {
			if c.before.mode != modeFolder && c.after.mode != modeFolder {
				// git ignores white space here, even in a path.
				paths.WriteString(strings.Join(strings.Fields(c.path), "") + "\x00")
			}
		}
		if byPaths[paths.String()] == nil {
			byPaths[paths.String()] = map[byte][]string{}
		}
		bySide := byPaths[paths.String()]
		bySide[sides[i]] = append(bySide[sides[i]], allBlobs(changes)...)
	}
	for _, bySide := range byPaths {
		if len(bySide) == 2 {
			p.mayHaveTwins, r.foreseen = true, slices.Concat(r.foreseen, bySide['<'], bySide['>'])
		}
	}
	return err
}

// twins returns the commits of a branch whose patch is upstream already.
func (r *replay) twins(ctx context.Context, head string, p plan) (twins []string, err error) {
	if !p.mayHaveTwins {
		return nil, nil
	}
	if err := r.fetchBlobs(ctx, r.foreseen); err != nil {
		return nil, err
	}
	marked, err := r.words(ctx, "", "rev-list", "--no-merges", "--cherry-mark", "--right-only", p.upstream+"..."+head)
	for _, word := range marked {
		if sha, isTwin := strings.CutPrefix(word, "="); isTwin {
			twins = append(twins, sha)
		}
	}
	return twins, err
}

// rebase repeats one branch on top of head. It returns as [replay.apply] does.
func (r *replay) rebase(ctx context.Context, onto string, head *Commit, branch Branch, p plan) (*Commit, error) {
	twins, err := r.twins(ctx, branch.SHA, p)
	if err != nil {
		return nil, err
	}
	for _, st := range p.steps {
		wasEmpty := st.from.Tree == st.to.Tree
		switch {
		case st.source.IsMerge(), !wasEmpty && slices.Contains(twins, st.source.SHA):
			r.outcome.Skipped = append(r.outcome.Skipped, st.source)
		case st.from.SHA == head.SHA:
			head = st.source
		default:
			if head, err = r.apply(ctx, onto, head, st, wasEmpty); head == nil {
				return nil, err
			}
		}
	}
	return head, nil
}
