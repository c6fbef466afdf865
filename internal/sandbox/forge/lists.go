package forge

import (
	"slices"

	"origin-mcp/internal/sandbox/status"
)

// Filter returns a new list, never nil, of the items to keep.
func Filter[T any](items []T, keep func(T) bool) []T {
	kept := []T{}
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Map returns a new list, never nil, of the items converted.
func Map[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Unique returns items without repeats, in order of first appearance.
func Unique[T comparable](items []T) []T {
	seen := map[T]bool{}
	return Filter(items, func(item T) bool {
		first := !seen[item]
		seen[item] = true
		return first
	})
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// lookup is find, with an error that names what is missing.
func lookup[T any](items []*T, kind, name string, match func(*T) bool) (*T, error) {
	if item := find(items, match); item != nil {
		return item, nil
	}
	return nil, status.Missing(kind, name)
}

func without[T comparable](items []T, unwanted ...T) []T {
	return Filter(items, func(item T) bool { return !slices.Contains(unwanted, item) })
}

// ExactlyOne reports whether just one of some alternatives was given.
func ExactlyOne(given ...bool) bool { return len(without(given, false)) == 1 }
