package input

import (
	"strings"

	"github.com/go-faster/jx"

	"origin-mcp/internal/wire"
)

// Alias accepts another name for a parameter. It must precede the reading.
func (in *Object) Alias(alias, param string) {
	for i := range in.members {
		if in.members[i].param == alias {
			in.members[i].param = param
		}
	}
}

// Repository accepts a whole repository in the parameter for its name: either
// "owner/name", or an object with both. It must follow the aliases.
func (in *Object) Repository(owner, name string) {
	for i := range in.members {
		if m := in.members[i]; m.param == name && m.raw.Type() == jx.Object {
			in.unnest(i, owner, name)
		}
	}
	for i := range in.members {
		m := &in.members[i]
		m.anyCase = m.param == owner || m.param == name
		if m.param != name || m.raw.Type() != jx.String {
			continue
		}
		if before, after, found := strings.Cut(string(unquoted(m.raw)), "/"); found {
			m.raw = wire.AppendQuoted(nil, after)
			in.members = append(in.members, member{param: owner, spelled: m.spelled, raw: wire.AppendQuoted(nil, before), anyCase: true})
		}
	}
	if in.home != nil {
		in.assume(owner, name, in.home)
	}
}

// unnest replaces the object at in.members[i] with the members in it that name
// a repository. The others are dropped, so that a result can be passed back.
func (in *Object) unnest(i int, owner, name string) {
	var nested Object
	if err := nested.add(in.members[i].raw, in.members[i].spelled+"."); err != nil {
		return // It stays an object, which the parameter's rule refuses.
	}
	for _, m := range nested.members {
		switch m.param {
		case "owner":
			m.param, m.raw = owner, ownerSlug(m.raw)
		case "name", "repo", "fullName", "full_name":
			m.param = name
		default:
			continue
		}
		in.members = append(in.members, m)
	}
	in.members[i] = member{claimed: true}
}

// ownerSlug returns the slug of an owner that is an object, as Origin's are.
func ownerSlug(owner jx.Raw) jx.Raw {
	var nested Object
	if nested.add(owner, "") == nil {
		for _, m := range nested.members {
			if m.param == "slug" || m.param == "login" {
				return m.raw
			}
		}
	}
	return owner
}
