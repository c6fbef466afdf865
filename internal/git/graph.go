package git

import (
	"context"
	"maps"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

// only lists the commits that tips reach and others do not, each before its parents.
func (s *Scratch) only(ctx context.Context, tips, others []string) ([]string, error) {
	return s.words(ctx, lines(tips)+prefixedLines("^", others), "rev-list", "--topo-order", "--stdin")
}

// apart lists the commits that head reaches and others do not. It also tells
// whether the history here goes down to where the two sides meet, on every path.
func (s *Scratch) apart(ctx context.Context, head string, others ...string) (ahead []string, met bool, err error) {
	ahead, err = s.only(ctx, []string{head}, others)
	if err != nil || s.anyShallow(ahead) {
		return ahead, false, err
	}
	behind, err := s.only(ctx, others, []string{head})
	return ahead, !s.anyShallow(behind), err
}

// mergeBases fetches as much history as a merge of two commits looks at. It
// returns their merge bases and, if those are several, the merge bases of those.
func (s *Scratch) mergeBases(ctx context.Context, ours, theirs string) (bases []string, err error) {
	if err := s.fetchCommits(ctx, s.program.forkDepth, ours, theirs); err != nil {
		return nil, err
	}
	err = s.deepenUntil(ctx, func() (bool, error) {
		bases = nil
		for pairs := [][2]string{{ours, theirs}}; len(pairs) > 0; pairs = pairs[1:] {
			a, b := pairs[0][0], pairs[0][1]
			if _, met, err := s.apart(ctx, a, b); !met {
				return false, err
			}
			found, _, err := s.ask(ctx, "merge-base", "--all", a, b)
			if err != nil {
				return false, err
			}
			for base := range strings.FieldsSeq(found) {
				if slices.Contains(bases, base) {
					continue
				}
				for _, other := range bases {
					pairs = append(pairs, [2]string{base, other})
				}
				bases = append(bases, base)
			}
		}
		return true, nil
	})
	if err == nil && len(bases) == 0 {
		err = fault.New(fault.FailedPrecondition, "%.7s and %.7s share no history", ours, theirs)
	}
	return bases, err
}

// Range returns the commits that head reaches and the bases do not, as
// git log --topo-order lists them.
func (s *Scratch) Range(ctx context.Context, head string, bases ...string) (commits []*Commit, err error) {
	if err := s.fetchHistories(ctx, s.program.forkDepth, append([]string{head}, bases...)...); err != nil {
		return nil, err
	}
	err = s.deepenUntil(ctx, func() (bool, error) {
		ahead, met, err := s.apart(ctx, head, bases...)
		if !met {
			return false, err
		}
		if commits, err = s.commits(ctx, ahead...); err != nil || !slices.ContainsFunc(commits, (*Commit).IsMerge) {
			return true, err
		}
		// A side branch may be an ancestor of the bases by way of commits that
		// are not here. Like git, trust dates to tell that it is not.
		edge, err := s.commits(ctx, slices.Collect(maps.Keys(s.shallow))...)
		oldest := slices.MaxFunc(commits, newestFirst)
		return !slices.ContainsFunc(edge, func(c *Commit) bool { return newestFirst(c, oldest) < 0 }), err
	})
	return commits, err
}

func newestFirst(a, b *Commit) int { return b.Committer.Date.Compare(a.Committer.Date) }
