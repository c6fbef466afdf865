package hooks

import (
	"slices"
	"strings"
	"unicode/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/chunk"
)

// The overview's bounds, which keep it near 60 KB at most.
const (
	overviewPages    = 5
	overviewReviews  = 20
	overviewThreads  = 20
	overviewBlockers = 20
	overviewFailing  = 30
	overviewBody     = 8000
	overviewRemark   = 500
	// overviewDetails bounds each list inside a blocker.
	overviewDetails = 10
)

const moreReviews = "Only %d reviews are listed; view reviews pages through them all."

// A digest cuts a part of the overview to its bounds, and says where the rest is.
type digest struct {
	notes
	truncated bool
}

func (d *digest) cut(format string, values ...any) {
	d.truncated = true
	d.note(format, values...)
}

// shorten cuts a text that has more than limit bytes. view has the whole of it.
func (d *digest) shorten(text *string, limit int, view string) {
	if len(*text) > limit {
		*text = brief(*text, limit)
		d.cut("Text that ends in … is cut; view %s has it whole.", view)
	}
}

func atMost[T any](d *digest, list []T, limit int, note string) []T {
	if len(list) > limit {
		d.cut("%s", note)
	}
	return list[:min(len(list), limit)]
}

// clip keeps just enough of a remark to tell later that it is too long. The copy
// frees the rest, which may be 64 KB.
func clip(remark string) string {
	return strings.Clone(chunk.Prefix(remark, overviewRemark+utf8.UTFMax))
}

// keepReviews adds a page to the reviews kept so far. If they are too many, standing
// decisions matter most, and then the latest remarks.
func (d *digest) keepReviews(kept, page []tools.Review) []tools.Review {
	for _, review := range page {
		review.Body, review.Dismissal = clip(review.Body), nil
		kept = append(kept, review)
	}
	if len(kept) <= overviewReviews {
		return kept
	}
	d.cut(moreReviews, overviewReviews)
	slices.SortStableFunc(kept, func(a, b tools.Review) int { return weight(a) - weight(b) })
	return slices.Clone(kept[len(kept)-overviewReviews:])
}

func weight(review tools.Review) int {
	if review.Dismissed || review.Verdict == "comment" {
		return 0
	}
	return 1
}

// openThreads gathers the earliest unresolved threads. It keeps only what will be
// shown, so that a long discussion takes no more memory than a short one.
type openThreads struct {
	// kept has the first and the last comment of each of those threads.
	kept []tools.Comment
	// sizes counts the comments of every unresolved thread, and read counts them all.
	sizes map[string]int
	read  int
}

func (o *openThreads) add(comments []tools.Comment) {
	if o.read += len(comments); o.sizes == nil {
		o.sizes = map[string]int{}
	}
	for _, comment := range comments {
		if comment.Resolved {
			continue
		}
		o.sizes[comment.ThreadID]++
		var places []int
		for i := range o.kept {
			if o.kept[i].ThreadID == comment.ThreadID {
				places = append(places, i)
			}
		}
		if places == nil && len(o.sizes) > overviewThreads {
			continue
		}
		if comment.Body = clip(comment.Body); len(places) == 2 {
			o.kept[places[1]] = comment
		} else {
			o.kept = append(o.kept, comment)
		}
	}
}

func (d *digest) threads(open openThreads) []tools.Thread {
	threads := groupThreads(open.kept)
	if len(threads) < len(open.sizes) {
		d.cut("Only %d of %d unresolved threads are listed; view comments has the others.", len(threads), len(open.sizes))
	}
	for i := range threads {
		thread := &threads[i]
		if thread.OmittedComments = int64(open.sizes[thread.ID] - len(thread.Comments)); thread.OmittedComments > 0 {
			d.cut("A thread with omittedComments shows its first and last; view threads has them all.")
		}
		for j := range thread.Comments {
			comment := &thread.Comments[j]
			comment.URL, comment.UpdatedAt = "", ""
			d.shorten(&comment.Body, overviewRemark, "threads")
		}
	}
	return threads
}

func (d *digest) blockers(all []tools.Blocker) []tools.Blocker {
	const note = "The blockers are cut; get_pull_request_requirements has them whole."
	blockers := atMost(d, all, overviewBlockers, note)
	for i := range blockers {
		b := &blockers[i]
		b.Checks, b.Codeowners = atMost(d, b.Checks, overviewDetails, note), atMost(d, b.Codeowners, overviewDetails, note)
		b.ConflictedPaths = atMost(d, b.ConflictedPaths, overviewDetails, note)
		for j := range b.Codeowners {
			b.Codeowners[j].Paths = atMost(d, b.Codeowners[j].Paths, overviewDetails, note)
		}
	}
	return blockers
}
