package main

import "testing"

func TestAToolThatCanReachNoWriteIsReadOnly(t *testing.T) {
	t.Parallel()
	spec := newProject(t, "testdata/small").load().Program.API
	const (
		settings = "safe: [SearchLabels]\ncalls: {list: {operation: ListLabels}, clear: {operation: DeleteLabels}}\n"
		read     = "operation: ListLabels"
	)
	type flags struct{ readOnly, destructive, confirm bool }
	reads, destroys := flags{readOnly: true}, flags{destructive: true, confirm: true}
	for keys, want := range map[string]flags{
		read:                                   reads,
		"operation: SearchLabels":              reads,
		read + ", destructive: false":          reads,
		read + ", hook: true, uses: [list]":    reads,
		read + ", confirm: true":               {readOnly: true, confirm: true},
		read + ", destructive: true":           destroys,
		read + ", readonly: false":             destroys,
		read + ", hook: true, mayUse: [clear]": destroys,
		"operation: DeleteLabels":              destroys,
		"hook: true, mayUse: [git.push], result: [done: {type: boolean}]": destroys,
		"views: {list: {" + read + "}, clear: {operation: DeleteLabels}}": destroys,
	} {
		project := resolve(t, settings+"tools: [{name: labels, description: Text., "+keys+"}]", spec)
		check(t, project.Problems.Err())
		if tool := project.Program.Tools[0]; (flags{tool.ReadOnly, tool.Destructive, tool.Confirm}) != want {
			t.Errorf("with %s, got read-only %t, destructive %t and confirm %t", keys, tool.ReadOnly, tool.Destructive, tool.Confirm)
		}
	}
}
