package git

import (
	"fmt"
	"strings"
)

// The modes that a file can have.
const (
	ModeFile       = "100644"
	ModeExecutable = "100755"
	ModeSymlink    = "120000"
)

// Change writes a file, or with no Mode deletes it.
type Change struct{ Path, Mode, Content string }

// Authorship is the part of a commit that is not content. The signatures must
// not hold angle brackets or line breaks.
type Authorship struct {
	Author, Committer Signature
	Message           string
}

var quotePath = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

// CommitChanges writes a commit on top of parent, if any. It moves no ref.
func (r *Repo) CommitChanges(parent string, by Authorship, changes []Change) (string, error) {
	var script strings.Builder
	fmt.Fprintf(&script, "commit refs/scratch\nmark :1\nauthor %s\ncommitter %s\n", by.Author, by.Committer)
	fmt.Fprintf(&script, "data %d\n%s\n", len(by.Message), by.Message)
	if parent != "" {
		fmt.Fprintf(&script, "from %s\n", parent)
	}
	// Deletions go first, so that a directory can take a deleted file's place.
	for _, c := range changes {
		if c.Mode == "" {
			fmt.Fprintf(&script, "D \"%s\"\n", quotePath.Replace(c.Path))
		}
	}
	for _, c := range changes {
		if c.Mode != "" {
			fmt.Fprintf(&script, "M %s inline \"%s\"\ndata %d\n%s\n", c.Mode, quotePath.Replace(c.Path), len(c.Content), c.Content)
		}
	}
	script.WriteString("\nget-mark :1\nreset refs/scratch\n")
	return r.run(script.String(), "fast-import", "--quiet")
}

// CommitTree writes a commit of an existing tree. It moves no ref.
func (r *Repo) CommitTree(tree string, by Authorship, parents ...string) (string, error) {
	var object strings.Builder
	fmt.Fprintf(&object, "tree %s\n", tree)
	for _, parent := range parents {
		fmt.Fprintf(&object, "parent %s\n", parent)
	}
	fmt.Fprintf(&object, "author %s\ncommitter %s\n\n%s", by.Author, by.Committer, by.Message)
	return r.run(object.String(), "hash-object", "-w", "-t", "commit", "--stdin")
}

// CreateTag puts an annotated tag on a commit.
func (r *Repo) CreateTag(name, commit string, by Authorship) error {
	sha, err := r.run(fmt.Sprintf("object %s\ntype commit\ntag %s\ntagger %s\n\n%s", commit, name, by.Author, by.Message), "mktag")
	if err != nil {
		return err
	}
	return r.UpdateRefs(Update{Ref: Tags + name, New: sha})
}

// Merge merges two commits. The tree is "" if they conflict, and then the
// paths say where.
func (r *Repo) Merge(base, head string) (tree string, conflicts []string, err error) {
	out, err := r.run("", "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", "--allow-unrelated-histories", base, head)
	fields := records(out)
	switch {
	case saidNo(err) && len(fields) > 0:
		return "", fields[1:], nil
	case err != nil:
		return "", nil, err
	}
	return fields[0], nil, nil
}
