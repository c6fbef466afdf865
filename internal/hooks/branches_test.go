package hooks

import "testing"

func TestNamedBranch(t *testing.T) {
	for _, name := range []string{"fix/v1.2", "heads/fix/v1.2", "refs/heads/fix/v1.2"} {
		if branch, err := namedBranch(name); branch != "fix/v1.2" || err != nil {
			t.Errorf("%q is %q (%v)", name, branch, err)
		}
	}
	for _, name := range []string{"", ".", "a/./b", "a..b", "/a", "a/", "a//b", "a:b", `a\b`, "a\nb", "refs/tags/v1"} {
		if _, err := namedBranch(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
