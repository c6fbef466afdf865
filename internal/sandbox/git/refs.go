package git

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The prefixes of branches' and tags' full names.
const (
	Heads = "refs/heads/"
	Tags  = "refs/tags/"
)

// Object names a git object. Its type is commit, tree, blob or tag.
type Object struct {
	SHA  string `json:"sha"`
	Type string `json:"type"`
}

// Ref is a full name and the object that it points to.
type Ref struct {
	Name   string `json:"ref"`
	Object Object `json:"object"`
}

// Update moves a ref. An empty Old creates it and an empty New deletes it.
type Update struct{ Ref, Old, New string }

// badRefName follows git-check-ref-format(1), except where it says otherwise.
var badRefName = regexp.MustCompile(strings.Join([]string{
	`[\x00-\x20\x7f~^:?*\[\\]`,
	`\.\.|@\{|//`,
	`(^|/)\.|\.lock(/|$)`, // how a segment cannot start or end
	`^[-/]|[/.]$`,         // nor the name; with a dash it would be an option
	`^(@|HEAD|)$`,         // these mean the default branch
	`[^/]{201}`,           // a segment must fit in a file's name
}, "|"))

var (
	fullSHA  = regexp.MustCompile(`^(?i:[0-9a-f]{40}|[0-9a-f]{64})$`)
	shortSHA = regexp.MustCompile(`^(?i:[0-9a-f]{5,64})$`)
)

// ValidRefName reports whether name, short or full, can name a ref.
func ValidRefName(name string) bool { return len(name) <= 1024 && !badRefName.MatchString(name) }

// IsFullSHA reports whether s is a whole object id.
func IsFullSHA(s string) bool { return fullSHA.MatchString(s) }

// Reload reads the refs again, after something else has changed them.
func (r *Repo) Reload() error {
	out, err := r.run("", "for-each-ref", "--format=%(objectname) %(objecttype) %(refname)")
	if err != nil {
		return err
	}
	r.refs = nil
	for line := range strings.Lines(out) {
		f := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		r.refs = append(r.refs, Ref{f[2], Object{f[0], f[1]}})
	}
	return nil
}

func (r *Repo) search(name string) (int, bool) {
	return slices.BinarySearchFunc(r.refs, name, func(ref Ref, name string) int { return strings.Compare(ref.Name, name) })
}

// Refs returns, in name order, the refs whose full names start with prefix.
func (r *Repo) Refs(prefix string) []Ref {
	start, _ := r.search(prefix)
	end := start
	for end < len(r.refs) && strings.HasPrefix(r.refs[end].Name, prefix) {
		end++
	}
	return r.refs[start:end:end]
}

// Ref looks up a full name, or HEAD.
func (r *Repo) Ref(name string) (Ref, bool) {
	target := name
	if name == "HEAD" {
		target = Heads + r.head
	}
	if i, ok := r.search(target); ok {
		return Ref{name, r.refs[i].Object}, true
	}
	return Ref{}, false
}

// Tip returns a branch's commit, or "" if there is no such branch.
func (r *Repo) Tip(branch string) string {
	ref, _ := r.Ref(Heads + branch)
	return ref.Object.SHA
}

// Clash returns the ref, if any, that keeps name from being created: git
// cannot hold both a and a/b.
func (r *Repo) Clash(name string) string {
	if below := r.Refs(name + "/"); len(below) > 0 {
		return below[0].Name
	}
	for i, c := range name {
		if _, ok := r.search(name[:i]); ok && c == '/' {
			return name[:i]
		}
	}
	return ""
}

// Head returns the default branch.
func (r *Repo) Head() string { return r.head }

// SetHead changes the default branch.
func (r *Repo) SetHead(branch string) error {
	if _, err := r.run("", "symbolic-ref", "HEAD", Heads+branch); err != nil {
		return err
	}
	r.head = branch
	return nil
}

// UpdateRefs applies all of the updates or none. It does not look at Old.
func (r *Repo) UpdateRefs(updates ...Update) error {
	var script strings.Builder
	for _, u := range updates {
		if u.New == "" {
			fmt.Fprintf(&script, "delete %s\x00\x00", u.Ref)
		} else {
			fmt.Fprintf(&script, "update %s\x00%s\x00\x00", u.Ref, u.New)
		}
	}
	if _, err := r.run(script.String(), "update-ref", "--no-deref", "-z", "--stdin"); err != nil {
		return err
	}
	return r.Reload()
}

// Resolve returns the commit or tree, as kind says, that a ref's name or an
// object id leads to, or "" if there is none. Unlike in git, a branch wins
// over a tag.
func (r *Repo) Resolve(name, kind string) (string, error) {
	for _, prefix := range []string{"", "refs/", Heads, Tags} {
		ref, ok := r.Ref(prefix + name)
		if !ok || IsFullSHA(name) {
			continue
		}
		if ref.Object.Type == kind {
			return ref.Object.SHA, nil
		}
		return r.peel(kind, ref.Object.SHA)
	}
	matches, err := r.expand(name)
	if err != nil {
		return "", err
	}
	return r.peel(kind, matches...)
}

// expand returns the object ids that start with prefix.
func (r *Repo) expand(prefix string) ([]string, error) {
	if !shortSHA.MatchString(prefix) {
		return nil, nil
	}
	out, err := r.run("", "rev-parse", "--disambiguate="+strings.ToLower(prefix))
	return strings.Fields(out), err
}

// peel returns the object of a kind that just one of shas leads to, or "".
func (r *Repo) peel(kind string, shas ...string) (string, error) {
	var script strings.Builder
	for _, sha := range shas {
		fmt.Fprintf(&script, "%s^{%s}\n", sha, kind)
	}
	out, err := r.run(script.String(), "cat-file", "--batch-check=%(objectname)")
	found := slices.DeleteFunc(strings.Split(out, "\n"), func(line string) bool { return !IsFullSHA(line) })
	if err != nil || len(found) != 1 {
		return "", err
	}
	return found[0], nil
}
