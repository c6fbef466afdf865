// Package git reads and writes bare repositories through the git program.
//
// Outside text never reaches git as an option or a revision expression. Names
// are looked up in Go, by [Repo.Resolve] and [Repo.Ref], and the other methods
// take the whole object ids that those return. Paths are always literal.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// config replaces the user's. It is a file because git drops -c settings when
// it starts upload-pack in another repository, which is where safe.directory
// is needed.
const config = `[safe]
	directory = *
[core]
	fsync = none
	hooksPath = /dev/null
[gc]
	auto = 0
[maintenance]
	auto = false
[receive]
	autogc = false
	denyDeleteCurrent = ignore
[uploadpack]
	allowReachableSHA1InWant = true
	allowFilter = %t
[http]
	receivepack = true
[protocol]
	allow = never
[protocol "file"]
	allow = always
`

// cachedDiffs is how many diffs are kept, so that paging does not redo them.
const cachedDiffs = 16

// Store keeps repositories in one directory, apart from the user's git settings.
type Store struct {
	ctx     context.Context
	dir     string
	program string
	env     []string
	diffs   *lru.Cache[diffKey, []FileDiff]
}

// NewStore makes a store in dir. Its git processes are killed when ctx ends.
// Unless filters is true, a fetch with --filter gets every object all the same.
func NewStore(ctx context.Context, dir string, filters bool) (*Store, error) {
	program, err := exec.LookPath("git")
	if err != nil {
		return nil, fmt.Errorf("the sandbox needs git 2.38 or later: %w", err)
	}
	configFile := filepath.Join(dir, "gitconfig")
	if err := os.WriteFile(configFile, fmt.Appendf(nil, config, filters), 0o600); err != nil {
		return nil, err
	}
	diffs, err := lru.New[diffKey, []FileDiff](cachedDiffs)
	return &Store{ctx, dir, program, []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + dir,
		"LC_ALL=C",
		"GIT_CONFIG_GLOBAL=" + configFile,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_ATTR_NOSYSTEM=1",
		"GIT_LITERAL_PATHSPECS=1",
		"GIT_NO_REPLACE_OBJECTS=1",
	}, diffs}, err
}

// Closed reports whether the store's context has ended.
func (s *Store) Closed() bool { return s.ctx.Err() != nil }

// Repo is a bare repository. It holds a snapshot of its refs, so a method that
// changes refs must not run alongside any other.
type Repo struct {
	store *Store
	dir   string
	env   []string
	refs  []Ref // in name order
	head  string
	// shallow lists the commits whose parents a shallow clone lacks.
	shallow []string
}

// Init makes an empty repository whose default branch is head.
func (s *Store) Init(head string) (*Repo, error) {
	r, err := s.newRepo()
	if err != nil {
		return nil, err
	}
	if _, err := r.run("", "init", "--bare", "--template="); err != nil {
		return nil, err
	}
	return r, r.SetHead(head)
}

func (s *Store) newRepo() (*Repo, error) {
	dir, err := os.MkdirTemp(s.dir, "*.git")
	return &Repo{store: s, dir: dir, env: s.env}, err
}

// Dir returns the repository's directory.
func (r *Repo) Dir() string { return r.dir }

// withEnv returns a view of r whose commands see more variables.
func (r *Repo) withEnv(vars ...string) *Repo {
	view := *r
	view.env = slices.Concat(r.env, vars)
	return &view
}

func (r *Repo) command(stdin io.Reader, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.store.ctx, r.store.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.dir, r.env, stdin
	cmd.WaitDelay = 5 * time.Second // a killed git's children may keep its pipes open
	return cmd
}

// run returns what git prints, without the final newline, even if it fails.
func (r *Repo) run(stdin string, args ...string) (string, error) {
	return output(r.command(strings.NewReader(stdin), args...))
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %s (%w)", cmd.Args[1], bytes.TrimSpace(stderr.Bytes()), err)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// saidNo reports whether git exited with 1, its way of answering in the negative.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// records splits the output of a command run with -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}
