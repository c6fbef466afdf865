package repo

import (
	"context"
	"maps"
	"slices"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/edit/diffview"
	"origin-mcp/internal/origin/fanout"
)

// An Anchor is what a thread is about, in the version that it was opened on.
type Anchor struct {
	Version Comparison
	Path    string
	// Left is set for the file at the merge base, and not at the head.
	Left bool
	// Lines is zero for the whole file.
	Lines diffview.Range
}

// A Place is what has become of an [Anchor].
type Place struct {
	// Code is the lines as they were.
	Code     string
	Outdated bool
	// MovedTo is where unchanged lines now start, if that is elsewhere.
	MovedTo int
}

// Places follows anchors to a pull request's latest version.
func (r Repo) Places(ctx context.Context, origin tools.ComparingCalls, latest Comparison, anchors []Anchor) (map[Anchor]Place, error) {
	mergeBases, err := r.leftSides(ctx, origin, latest, anchors)
	if err != nil {
		return nil, err
	}
	sides := func(a Anchor) [2]FileAt {
		if a.Left {
			return [2]FileAt{{mergeBases[a.Version], a.Path}, {mergeBases[latest], a.Path}}
		}
		return [2]FileAt{{a.Version.Head, a.Path}, {latest.Head, a.Path}}
	}
	var wanted []FileAt
	for _, anchor := range anchors {
		if at := sides(anchor); anchor.Lines.First > 0 || at[0] != at[1] {
			wanted = append(wanted, at[:]...)
		}
	}
	texts, err := r.Texts(ctx, origin, wanted)
	if err != nil {
		return nil, err
	}

	places, mappings := map[Anchor]Place{}, map[[2]FileAt]diffview.Mapping{}
	for _, anchor := range anchors {
		at := sides(anchor)
		then, now := texts[at[0]], texts[at[1]]
		// Lines that were not found, as on the left of a renamed file, cannot be vouched for.
		lost := then.ID == "" && anchor.Lines.First > 0
		place := Place{Outdated: at[0] != at[1] && (then.ID != now.ID || lost)}
		if anchor.Lines.First > 0 {
			place.Code = anchor.Lines.Excerpt(then.Content)
		}
		if place.Outdated && place.Code != "" {
			if mappings[at] == nil {
				mappings[at] = diffview.Map(then.Content, now.Content)
			}
			first, intact := mappings[at].Follow(anchor.Lines)
			if place.Outdated = !intact; intact && first != anchor.Lines.First {
				place.MovedTo = first
			}
		}
		places[anchor] = place
	}
	return places, nil
}

// leftSides returns the merge bases that the anchors on the left need.
func (r Repo) leftSides(ctx context.Context, origin tools.CompareCaller, latest Comparison, anchors []Anchor) (map[Comparison]string, error) {
	bases := map[Comparison]string{}
	for _, anchor := range anchors {
		if anchor.Left {
			bases[anchor.Version], bases[latest] = "", ""
		}
	}
	versions, found := slices.Collect(maps.Keys(bases)), make([]string, len(bases))
	err := fanout.Each(len(versions), func(i int) (err error) {
		found[i], err = r.MergeBase(ctx, origin, versions[i])
		return err
	})
	for i, version := range versions {
		bases[version] = found[i]
	}
	return bases, err
}
