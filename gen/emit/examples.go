package emit

import (
	"encoding/json"
	"slices"

	"origin-mcp/gen/model"
	"origin-mcp/internal/origin/token"
)

// ExamplesFile lists the examples for the suites, which are in several languages.
const ExamplesFile = Dir + "/examples.json"

// An Example is an entry of [ExamplesFile].
type Example struct {
	Tool string `json:"tool"`
	View string `json:"view,omitzero"`
	// Token is the kind of caller: a user, if one can make the call.
	Token     token.Kind      `json:"token"`
	Arguments json.RawMessage `json:"arguments"`
	Returns   json.RawMessage `json:"returns"`
}

// examplesFile puts the reads first and what destroys last, so that they can all
// run in order on one sandbox.
func examplesFile(p *model.Program) ([]byte, error) {
	var reads, writes, destructive []Example
	for _, t := range p.Tools {
		group := &writes
		if t.ReadOnly {
			group = &reads
		} else if t.Destructive {
			group = &destructive
		}
		for _, v := range t.Views {
			if v.Example == nil {
				continue
			}
			e := Example{t.Name, v.Name, token.User, json.RawMessage(v.Example.Arguments.JSON()), json.RawMessage(v.Example.Returns.JSON())}
			if len(v.TokenKinds) > 0 && !slices.Contains(v.TokenKinds, string(token.User)) {
				e.Token = token.Kind(v.TokenKinds[0])
			}
			*group = append(*group, e)
		}
	}
	data, err := json.MarshalIndent(append([]Example{}, slices.Concat(reads, writes, destructive)...), "", "  ")
	return append(data, '\n'), err
}
