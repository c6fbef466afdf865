package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"origin-mcp/gen/api"
	"origin-mcp/gen/compiler"
)

// FuzzManifest checks that any text is either refused, with a line, or becomes Go
// that compiles.
func FuzzManifest(f *testing.F) {
	specs := map[bool]*api.API{
		false: newProject(f, "testdata/small").load().Program.API,
		true:  newProject(f, "testdata/odd").load().Program.API,
	}
	for _, folder := range append(mistakeFolders(f), "testdata/small") {
		if seed, err := os.ReadFile(filepath.Join(folder, compiler.ManifestFile)); err == nil {
			f.Add(string(seed), false)
		}
	}
	f.Add(readFile(f, "testdata/small/terse.yaml"), false)
	f.Add(readFile(f, "testdata/odd/tools.yaml"), true)
	f.Fuzz(func(t *testing.T, manifest string, odd bool) { compiles(t, manifest, specs[odd]) })
}

// compiles reports whether the manifest is accepted, and fails the test if what
// comes of it is wrong either way.
func compiles(t *testing.T, manifest string, spec *api.API) bool {
	t.Helper()
	project, err := compiler.Resolve([]byte(manifest), spec)
	if err == nil {
		err = project.Problems.Err()
	}
	if err != nil {
		if !strings.HasPrefix(err.Error(), compiler.ManifestFile+":") && !strings.HasPrefix(err.Error(), api.DocumentFile+":") {
			t.Fatalf("an error without a place: %v\n%s", err, manifest)
		}
		return false
	}
	files, err := project.Emit()
	if err == nil {
		err = typeCheck(files)
	}
	if err != nil {
		t.Fatalf("accepted, but: %v\n%s", err, manifest)
	}
	return true
}

var (
	// Each target is an operation, and a parameter's or a member's first option.
	paramTargets = [][2]string{
		{"UpdateThing", "to: path.name"}, {"UpdateThing", "to: query.name"}, {"UpdateThing", "to: body.name"},
		{"UpdateThing", "to: size"}, {"UpdateThing", "to: weight"}, {"UpdateThing", "to: count"}, {"UpdateThing", "to: done"},
		{"UpdateThing", "to: state"}, {"UpdateThing", "to: nickname"}, {"UpdateThing", "to: tags"}, {"UpdateThing", "to: labels"},
		{"UpdateThing", "to: base"}, {"UpdateThing", "to: base.name"}, {"ListThings", "to: joined"}, {"ListThings", "to: ids"},
		{"ListThings", "to: ratio"}, {"ListThings", "to: all"}, {"ListThings", "to: depth"}, {"ListThings", "to: $top"},
		{"ListPages", "to: pageToken"}, {"PutGrid", "to: id"}, {"PutGrid", "to: cells"}, {"PutGrid", "to: cubes"},
		{"PutSettings", "to: body"}, {"AddThings", "to: body"}, {"PutTree", "to: left"}, {"ListPages", "type: string"},
		{"ListPages", "type: integer"}, {"ListPages", "type: object"}, {"ListPages", `type: "object[]"`}, {"ListPages", "type: number"},
	}
	paramOptions = []string{
		"required: true", "required: false", "default: open", "default: 2", "default: 2.5", "default: false", "value: open", "value: 2",
		"value: true", "hidden: true", "enum: [open]", "map: {A: open}", "min: 1", "max: 5", "clamp: true", "minLength: 1", "maxBytes: 9",
		"pattern: o", "minItems: 1", "trim: true", "prepend: x", "keepEmpty: true", "repository: owner", "repository: name",
		"implies: {other: x}", "fields: [name]", "fields: [name: {value: x}]", "fields: [label: {hidden: true}]", "fields: [a: {type: string}]",
	}
	memberSources = []string{
		"from: .", "from: things", "from: tree", "from: tree.label", "from: tree.children", "from: tree.left", "from: things.name",
		"from: things.size", "from: things.done", "from: truncated", "from: nextPageToken", "from: [tree.label, nextPageToken]",
		"which: [tree, things]", "present: tree", "present: .", "count: things", "type: string", "type: boolean", "type: object",
		`type: "object[]"`, `type: "integer[]"`,
	}
	memberOptions = []string{
		"write: always", "write: nonEmpty", "write: asSent", "write: never", "equals: x", "map: {a: b}", "map: {a: b}, otherwise: c",
		"trimPrefix: x", "limit: 1, rest: More.", "shape: [name], onlyAllowed: name", "shape: [label]", "shape: []",
		"shape: [extra, anything, tags: {write: asSent}]", "shape: [a: {type: string}]",
	}
	memberNames = []string{"a", "b", "A", "truncated", "note", "nextPageToken", "decode"}
	// needed supplies what an operation requires, whatever the target is.
	needed = map[string][]string{
		"UpdateThing": {"to: body.name", "to: size"}, "ListThings": {"to: ids", "to: depth"}, "PutTree": {"to: label"},
	}
)

// Mutating bytes seldom makes options that are valid together. This does.
func TestAcceptedCombinationsCompile(t *testing.T) {
	t.Parallel()
	spec := newProject(t, "testdata/odd").load().Program.API
	random := drafter{rand.New(rand.NewPCG(1, 2))}
	const batches, batchSize = 4, 150
	for range batches {
		// They are emitted together, which is far quicker.
		manifest := "tools:\n"
		for accepted, tries := 0, 0; accepted < batchSize; tries++ {
			if tries > 100*batchSize {
				t.Fatal("almost every combination is refused")
			}
			entry := fmt.Sprintf("- {name: t%d, description: x, %s}\n", accepted, random.tool())
			if len(resolve(t, "tools:\n"+entry, spec).Problems) == 0 {
				manifest, accepted = manifest+entry, accepted+1
			}
		}
		if !compiles(t, manifest, spec) {
			t.Fatalf("tools that are accepted alone are refused together:\n%v", resolve(t, manifest, spec).Problems)
		}
	}
}

// A drafter makes up parts of a manifest for the odd spec.
type drafter struct{ *rand.Rand }

func pick[T any](d drafter, choices []T) T { return choices[d.IntN(len(choices))] }

// some returns first, and up to most of the options.
func (d drafter) some(first string, options []string, most int) string {
	for range d.IntN(most + 1) {
		first += ", " + pick(d, options)
	}
	return first
}

func (d drafter) tool() string {
	switch d.IntN(3) {
	case 0:
		return d.request()
	case 1:
		return fmt.Sprintf("views: {a: {%s}, b: {%s}}", d.request(), d.request())
	}
	var members []string
	for range 1 + d.IntN(3) {
		members = append(members, fmt.Sprintf("%s: {%s}", pick(d, memberNames), d.some(pick(d, memberSources), memberOptions, 2)))
	}
	return fmt.Sprintf("operation: ListPages, hook: true, result: [%s]", strings.Join(members, ", "))
}

func (d drafter) request() string {
	target := pick(d, paramTargets)
	params := []string{"other: {type: string}", "p: {" + d.some(target[1], paramOptions, 3) + "}"}
	for i, to := range needed[target[0]] {
		if to != target[1] {
			params = append(params, fmt.Sprintf("%s%d: {%s}", target[0], i, to))
		}
	}
	return fmt.Sprintf("operation: %s, hook: true, params: [%s]", target[0], strings.Join(params, ", "))
}
