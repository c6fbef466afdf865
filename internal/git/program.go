// Package git does what Origin's REST API cannot: merges, rebases, picks, blame
// and tags. It runs the git program on a scratch repository, which holds only
// the objects that one call needs and is removed after it.
//
// The program has no network, no token and no configuration but ours. Packs
// reach and leave it through package remote.
package git

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"time"

	"origin-mcp/internal/git/remote"
)

// The limits of a scratch repository. Its time is limited by the context.
const (
	// MaxScratches is how many exist at once. Further calls wait their turn.
	MaxScratches = 8
	// maxShare is how many of those one token may have.
	maxShare = MaxScratches / 2
	// MaxFetched is how many bytes one may fetch.
	MaxFetched = 512 << 20
	// MaxCommits is how many commits one call may pick, revert or rebase.
	MaxCommits = 250
	// maxOutput bounds what one git command prints, and so a push.
	maxOutput = 64 << 20
	// maxShown bounds the hunks of all the conflicts in one result.
	maxShown = 4 << 20
)

// A Source is a repository on Origin that a call may fetch from.
type Source interface {
	// URL is the repository's whole address, ending in .git.
	URL() string
	Token() string
}

// A Destination is a repository that a call may also push to.
type Destination interface {
	Source
	// Write runs push, unless the call may not write, and records the outcome.
	Write(what string, push func() error) error
}

// A Program is the machine's git. It is safe for concurrent use.
type Program struct {
	// Version is such as "2.39.5".
	Version string
	// Transport carries the requests to Origin. Change it only before first use.
	Transport http.RoundTripper

	path    string
	turns   *turns
	folders *folders
	// Tests lower these.
	maxFetched           int64
	forkDepth, fileDepth int
}

// Find looks for git on the PATH. Its error says why there is none that will do.
func Find() (*Program, error) {
	path, err := exec.LookPath("git")
	if err != nil {
		return nil, errors.New("git is not on the PATH; install git 2.38 or later")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, path, "version")
	command.Env = isolation
	output, err := command.Output()
	var version string
	var major, minor int
	if err == nil {
		_, err = fmt.Sscanf(string(output), "git version %s", &version)
	}
	if err == nil {
		_, err = fmt.Sscanf(version, "%d.%d", &major, &minor)
	}
	if err != nil {
		return nil, fmt.Errorf("%s does not tell its version (%w); install git 2.38 or later", path, err)
	}
	if major < 2 || major == 2 && minor < 38 {
		return nil, fmt.Errorf("%s is git %s; install 2.38 or later, which can merge with no checkout", path, version)
	}
	return &Program{
		Version: version, Transport: http.DefaultTransport, path: path, turns: newTurns(MaxScratches, maxShare), folders: newFolders(),
		maxFetched: MaxFetched, forkDepth: forkDepth, fileDepth: fileDepth,
	}, nil
}

// Check makes one request, to tell whether source can be fetched from.
func (p *Program) Check(ctx context.Context, source Source) error {
	_, err := p.remote(source).Discover(ctx, remote.UploadPack)
	return err
}

func (p *Program) remote(source Source) *remote.Remote {
	// Some servers speak the smart protocol only to an agent that starts so.
	agent := "git/" + p.Version + " (origin-mcp)"
	return &remote.Remote{URL: strings.TrimSuffix(source.URL(), "/"), Token: source.Token(), UserAgent: agent, Transport: p.Transport}
}

// Abandon removes the scratch repositories in use, for a process that is about
// to end without waiting for their calls.
func (p *Program) Abandon() { p.folders.abandon() }
