package input

import (
	"bytes"
	"slices"

	"origin-mcp/internal/wire"
)

// A Repository is the one that arguments mean when they name none.
type Repository struct {
	Owner, Name string
}

// assume fills in the owner, and the name too unless the owner is some other,
// who need not have a repository of that name.
func (in *Object) assume(owner, name string, home *Repository) {
	given := func(param string) int {
		return slices.IndexFunc(in.members, func(m member) bool { return m.param == param && !isBlank(m.raw) })
	}
	add := func(param, value string) {
		in.members = append(in.members, member{param: param, spelled: param, raw: wire.AppendQuoted(nil, value)})
	}
	if given(owner) < 0 {
		add(owner, home.Owner)
	}
	if given(name) < 0 && bytes.EqualFold(unquoted(in.members[given(owner)].raw), []byte(home.Owner)) {
		add(name, home.Name)
	}
}
