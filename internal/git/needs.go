package git

import (
	"path"
	"slices"
)

// A merge reads few of the blobs that its sides changed. These functions tell
// which from the trees alone, so that one request can bring them.

// neededToMerge returns the blobs that git may read to merge two sets of
// changes to one base.
func neededToMerge(ours, theirs []change) []string {
	blobs := changedByBoth(ours, theirs)
	if renamesMatter(ours, theirs) || renamesMatter(theirs, ours) {
		for _, c := range slices.Concat(ours, theirs) {
			if c.isAddition() || c.isDeletion() {
				blobs = append(blobs, c.blobs()...)
			}
		}
	}
	return blobs
}

// changedByBoth returns every version of the paths that both sides changed.
func changedByBoth(ours, theirs []change) (blobs []string) {
	byPath := map[string][]string{}
	for _, c := range ours {
		byPath[c.path] = append(byPath[c.path], c.blobs()...)
	}
	for _, c := range theirs {
		if versions, both := byPath[c.path]; both {
			blobs = append(append(blobs, versions...), c.blobs()...)
		}
	}
	return blobs
}

// renamesMatter reports whether git would ask where one side's files went: that
// side removed a file that the other changed, or a folder that it added to.
func renamesMatter(side, other []change) bool {
	removed := map[string]bool{}
	for _, c := range side {
		if c.before.exists() && !c.after.exists() {
			removed[c.path] = true
		}
	}
	return slices.ContainsFunc(other, func(c change) bool {
		return removed[c.path] && c.before.mode != modeFolder || !c.before.exists() && removed[path.Dir(c.path)]
	})
}

// allBlobs returns every version of every changed path.
func allBlobs(changes []change) (blobs []string) {
	for _, c := range changes {
		blobs = append(blobs, c.blobs()...)
	}
	return blobs
}
