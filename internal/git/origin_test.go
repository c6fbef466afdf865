package git

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const testToken = "secret-token-123"

var (
	tester   = Person{Name: "Tester", Email: "tester@example.com"}
	aMerge   = Draft{Message: "Merge", Author: tester, Committer: tester}
	findOnce = sync.OnceValues(Find)
)

// A dialect is a way in which a git server may behave.
type dialect struct{ version0, ignoresFilters bool }

var dialects = []dialect{{}, {ignoresFilters: true}, {version0: true}, {version0: true, ignoresFilters: true}}

// An origin is git http-backend on a repository, which is also the full clone
// that results are compared with.
type origin struct {
	t       *testing.T
	dir     string
	program *Program
	server  *httptest.Server
	backend http.Handler
	// intercept, if set, answers in the backend's place.
	intercept atomic.Pointer[http.HandlerFunc]
	posts     atomic.Int32
	writes    []string
	clock     int
}

func newOrigin(t *testing.T, d dialect) *origin {
	o := serve(t, filepath.Join(t.TempDir(), ".git"), d)
	o.git("init", "--quiet", "--template=", "--initial-branch=unborn")
	return o
}

func serve(t *testing.T, gitDir string, d dialect) *origin {
	found, err := findOnce()
	if err != nil {
		t.Fatal(err)
	}
	program := *found
	program.turns, program.folders = newTurns(100, 100), newFolders() // a test closes its own only at its end
	o := &origin{t: t, dir: strings.TrimSuffix(gitDir, "/.git"), program: &program}
	o.backend = &cgi.Handler{Path: program.path, Args: []string{"http-backend"}, Root: "/repo.git", Stderr: io.Discard, Env: slices.Concat(isolation, []string{
		"GIT_PROJECT_ROOT=" + gitDir, "GIT_HTTP_EXPORT_ALL=1",
		fmt.Sprintf("GIT_CONFIG_PARAMETERS='http.receivepack=true' 'receive.fsckObjects=true' 'receive.autogc=false' 'core.fsync=none' 'uploadpack.allowAnySHA1InWant=true' 'uploadpack.allowFilter=%t'", !d.ignoresFilters),
	})}
	o.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "x-access-token" || password != testToken {
			t.Errorf("%s came without the token", r.URL)
		}
		if r.Method == http.MethodPost {
			o.posts.Add(1)
		}
		if d.version0 {
			r.Header.Del("Git-Protocol")
		}
		if intercept := o.intercept.Load(); intercept != nil {
			intercept.ServeHTTP(w, r)
		} else {
			o.backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(o.server.Close)
	// Not the default one, whose connections close with any other test's server.
	program.Transport = o.server.Client().Transport
	return o
}

func (o *origin) URL() string   { return o.server.URL + "/repo.git" }
func (o *origin) Token() string { return testToken }

func (o *origin) Write(what string, push func() error) error {
	o.writes = append(o.writes, what)
	return push()
}

func (o *origin) open() *Writer {
	o.t.Helper()
	w := must(o.program.OpenWriter(o.t.Context(), o))
	o.t.Cleanup(w.Close)
	return w
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// try runs git in the full clone.
func (o *origin) try(input string, args ...string) (string, error) {
	command := exec.Command(o.program.path, append([]string{"-c", "user.name=" + tester.Name, "-c", "user.email=" + tester.Email, "-c", "core.fsync=none", "-c", "maintenance.auto=false"}, args...)...)
	command.Dir, command.Stdin = o.dir, strings.NewReader(input)
	command.Env = slices.Concat(isolation, []string{"GIT_EDITOR=:", "PATH=" + os.Getenv("PATH")})
	var complaint bytes.Buffer
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git %v: %w: %s", args, err, &complaint)
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

func (o *origin) git(args ...string) string {
	o.t.Helper()
	output, err := o.try("", args...)
	if err != nil {
		o.t.Fatal(err)
	}
	return output
}

func (o *origin) side(branch string) Side { return Side{branch, o.git("rev-parse", branch)} }

// files maps paths to content, which may start with a mode and a space.
type files map[string]string

// A snapshot is a commit to make: all of its files, and its parents by revision.
type snapshot struct {
	branch  string
	files   files
	parents []string
}

// commit makes snapshots. A parent may be ":N" for the Nth of them, from 1.
func (o *origin) commit(snapshots ...snapshot) {
	o.t.Helper()
	var stream strings.Builder
	for i, s := range snapshots {
		o.clock++
		message := fmt.Sprintf("Change %d\n\nBecause.\n", o.clock)
		fmt.Fprintf(&stream, "reset refs/heads/%s\ncommit refs/heads/%[1]s\nmark :%d\nauthor Author %d <a@example.com> %d +0530\ncommitter C <c@example.com> %[4]d +0000\ndata %d\n%s",
			s.branch, i+1, o.clock, 1600000000+o.clock, len(message), message)
		for j, parent := range s.parents {
			if !strings.HasPrefix(parent, ":") {
				parent = o.git("rev-parse", parent)
			}
			fmt.Fprintf(&stream, "%s %s\n", []string{"from", "merge"}[min(j, 1)], parent)
		}
		stream.WriteString("deleteall\n")
		for _, path := range slices.Sorted(maps.Keys(s.files)) {
			mode, content := modeFile, s.files[path]
			if first, rest, _ := strings.Cut(content, " "); first == modeExecutable || first == modeLink {
				mode, content = first, rest
			} else if first == "160000" {
				fmt.Fprintf(&stream, "M 160000 %s %q\n", rest, path)
				continue
			}
			fmt.Fprintf(&stream, "M %s inline %q\ndata %d\n%s\n", mode, path, len(content), content)
		}
	}
	if _, err := o.try(stream.String(), "fast-import", "--quiet", "--force"); err != nil {
		o.t.Fatal(err)
	}
}

// fork makes the branches feature and main, from a common commit.
func (o *origin) fork(base, feature, main files) {
	o.t.Helper()
	o.commit(snapshot{"main", base, nil}, snapshot{"feature", feature, []string{":1"}}, snapshot{"main", main, []string{":1"}})
}

// merge merges main into feature, in a call of its own, and pushes what comes of it.
func (o *origin) merge(resolutions ...Resolution) (*Outcome, error) {
	w, err := o.program.OpenWriter(o.t.Context(), o)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	feature := o.side("feature")
	outcome, err := w.Merge(o.t.Context(), feature, o.side("main"), aMerge, resolutions)
	if err != nil || outcome.Stop != nil {
		return outcome, err
	}
	return outcome, w.Push(o.t.Context(), Move{"feature", feature.SHA, outcome.Heads[0]})
}

// files returns a revision's files, as a snapshot gives them.
func (o *origin) files(revision string) files {
	all := files{}
	for _, record := range records(o.git("ls-tree", "-r", "-z", revision)) {
		description, path, _ := strings.Cut(record, "\t")
		words := strings.Fields(description)
		if all[path] = words[2]; words[1] == "blob" {
			command := exec.Command(o.program.path, "-C", o.dir, "cat-file", "blob", words[2])
			all[path] = string(must(command.Output()))
		}
		if words[0] != modeFile {
			all[path] = words[0] + " " + all[path]
		}
	}
	return all
}

func (s *Stop) paths() (paths []string) {
	for _, c := range s.Conflicts {
		if c.isUnmerged() {
			paths = append(paths, c.Path)
		}
	}
	return unique(paths)
}
