package git

import (
	"cmp"
	"io"
	"net/http"
	"net/http/cgi"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const remotes = "refs/remotes/"

// Clone copies the branches and tags of the repository at path, which it only
// reads. A remote-tracking branch becomes a branch unless its name is taken.
// The default branch is the one checked out.
func (s *Store) Clone(path string) (*Repo, error) {
	path, err := filepath.Abs(path) // so that it is neither an option nor a URL
	if err != nil {
		return nil, err
	}
	r, err := s.newRepo()
	if err != nil {
		return nil, err
	}
	// Without --no-local git would hard-link the source's files.
	if _, err := r.run("", "clone", "--quiet", "--mirror", "--no-local", "--template=", "--", path, r.dir); err != nil {
		return nil, err
	}
	if err := r.Reload(); err != nil {
		return nil, err
	}
	if boundary, err := os.ReadFile(filepath.Join(r.dir, "shallow")); err == nil {
		r.shallow = strings.Fields(string(boundary))
	}
	// Each of these fails when the other applies: HEAD is detached, or unborn.
	branch, _ := r.run("", "symbolic-ref", "--quiet", "HEAD")
	commit, _ := r.run("", "rev-parse", "--quiet", "--verify", "HEAD")
	if err := r.keepBranchesAndTags(); err != nil {
		return nil, err
	}
	return r, r.chooseHead(strings.TrimPrefix(branch, Heads), commit)
}

func (r *Repo) keepBranchesAndTags() error {
	var updates []Update
	for _, ref := range r.refs {
		if !strings.HasPrefix(ref.Name, Heads) && !strings.HasPrefix(ref.Name, Tags) {
			updates = append(updates, Update{Ref: ref.Name})
		}
	}
	for _, ref := range slices.Concat(r.Refs(remotes+"origin/"), r.Refs(remotes)) {
		_, branch, _ := strings.Cut(strings.TrimPrefix(ref.Name, remotes), "/")
		name := Heads + branch
		if i, taken := r.search(name); !taken && ValidRefName(branch) && r.Clash(name) == "" {
			r.refs = slices.Insert(r.refs, i, Ref{name, ref.Object})
			updates = append(updates, Update{Ref: name, New: ref.Object.SHA})
		}
	}
	return r.UpdateRefs(updates...)
}

// chooseHead sets the default branch from the source's HEAD, which has no
// branch if it is detached and no commit if it is unborn.
func (r *Repo) chooseHead(branch, commit string) error {
	candidates := []string{branch, "main", "master"}
	for _, ref := range r.Refs(Heads) {
		candidates = append(candidates, strings.TrimPrefix(ref.Name, Heads))
	}
	for _, candidate := range candidates {
		if tip := r.Tip(candidate); tip != "" && (tip == commit || commit == "") {
			return r.SetHead(candidate)
		}
	}
	if commit == "" {
		return r.SetHead(cmp.Or(branch, "main"))
	}
	branch = "main"
	if r.Tip(branch) != "" || r.Clash(Heads+branch) != "" {
		branch = "detached-" + commit[:7]
	}
	if err := r.UpdateRefs(Update{Ref: Heads + branch, New: commit}); err != nil {
		return err
	}
	return r.SetHead(branch)
}

// Fetch copies the ref with a full name from source, if source has it.
func (r *Repo) Fetch(source *Repo, name string) (found bool, err error) {
	if err := source.Reload(); err != nil {
		return false, err
	}
	if _, ok := source.Ref(name); !ok {
		return false, nil
	}
	if _, err := r.run("", "fetch", "--quiet", "--no-tags", "--", source.dir, "+"+name+":"+name); err != nil {
		return false, err
	}
	return true, r.Reload()
}

// Preview calls inspect with a view of r that also has the objects of a pack,
// which may be empty. They are thrown away afterwards.
func (r *Repo) Preview(pack *io.SectionReader, inspect func(*Repo) error) error {
	if pack.Size() == 0 {
		return inspect(r)
	}
	dir, err := os.MkdirTemp(r.dir, "incoming-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	view := r.withEnv("GIT_OBJECT_DIRECTORY="+dir, "GIT_ALTERNATE_OBJECT_DIRECTORIES=objects")
	if _, err := output(view.command(pack, "index-pack", "--stdin", "--fix-thin")); err != nil {
		return err
	}
	return inspect(view)
}

// Backend serves git's smart HTTP protocol for r, whose URL has the path root.
// It takes no chunked request, and a push must be followed by [Repo.Reload].
func (r *Repo) Backend(root string) http.Handler {
	return &cgi.Handler{
		Path:   r.store.program,
		Args:   []string{"http-backend"},
		Root:   root,
		Dir:    r.dir,
		Env:    slices.Concat(r.env, []string{"GIT_PROJECT_ROOT=" + r.dir, "GIT_HTTP_EXPORT_ALL=1"}),
		Stderr: io.Discard,
	}
}
