package main

import (
	"encoding/json"
	"testing"

	"origin-mcp/gen/emit"
)

func TestFlagsBecomeHints(t *testing.T) {
	t.Parallel()
	type hints struct{ ReadOnlyHint, DestructiveHint, IdempotentHint, confirm bool }
	spec := newProject(t, "testdata/small").load().Program.API
	for keys, want := range map[string]hints{
		"operation: ListLabels, readonly: true":                     {ReadOnlyHint: true, IdempotentHint: true},
		"operation: ListLabels, readonly: true, confirm: true":      {ReadOnlyHint: true, IdempotentHint: true, confirm: true},
		"operation: CreateLabel":                                    {DestructiveHint: true, confirm: true},
		"operation: CreateLabel, destructive: false":                {},
		"operation: CreateLabel, destructive: false, confirm: true": {confirm: true},
		"operation: DeleteLabels":                                   {DestructiveHint: true, IdempotentHint: true, confirm: true},
		"operation: DeleteLabels, hook: true, uses: [list]":         {DestructiveHint: true, IdempotentHint: true, confirm: true},
		"operation: DeleteLabels, hook: true, mayUse: [create]":     {DestructiveHint: true, confirm: true},
	} {
		const calls = "calls: {list: {operation: ListLabels}, create: {operation: CreateLabel}}\n"
		files, err := resolve(t, calls+"tools: [{name: labels, description: Text., "+keys+"}]", spec).Emit()
		check(t, err)
		var got struct {
			Annotations hints
			Meta        map[string]bool `json:"_meta"`
		}
		check(t, json.Unmarshal(files["generated/tools/"+emit.DefinitionFile("labels")], &got))
		got.Annotations.confirm = got.Meta["cursor/requiresConfirmation"]
		if got.Annotations != want {
			t.Errorf("%s: got %+v, want %+v", keys, got.Annotations, want)
		}
	}
}
