package git

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/git/remote"
)

// isolation is all of the environment that git gets, bar its directory.
var isolation = []string{
	"GIT_CONFIG_NOSYSTEM=1",
	"GIT_CONFIG_GLOBAL=" + os.DevNull,
	"GIT_ATTR_NOSYSTEM=1",
	"GIT_ALLOW_PROTOCOL=",
	"GIT_LITERAL_PATHSPECS=1",
	"LC_ALL=C",
}

// A Scratch is a private, partial copy of a repository, for one goroutine.
type Scratch struct {
	program *Program
	endTurn func()
	dir     string
	remote  *remote.Remote
	// uploadPack waits for the advertisement, which is asked for on opening.
	uploadPack func() (*remote.Advertisement, error)
	// background is the context of that request, which cancel ends.
	background context.Context
	cancel     context.CancelFunc

	// tips were fetched with depth generations each. The parents of the commits
	// in shallow were not.
	tips    []string
	depth   int
	shallow map[string]bool
	// blobs are known to be here.
	blobs   map[string]bool
	fetched int64
}

// Open makes a scratch repository, which the caller must close. It starts on
// git's first request without waiting for it, so call it before asking REST.
func (p *Program) Open(ctx context.Context, source Source) (*Scratch, error) {
	endTurn := p.turns.take(ctx, source.Token())
	if endTurn == nil {
		return nil, fault.Prefix(remote.Interrupted(ctx), "other calls were using git")
	}
	s := &Scratch{program: p, endTurn: endTurn, remote: p.remote(source), shallow: map[string]bool{}, blobs: map[string]bool{}}
	s.background, s.cancel = context.WithCancel(ctx)
	s.uploadPack = s.discover(remote.UploadPack)
	var err error
	if s.dir, err = p.folders.create(); err != nil {
		s.Close()
		return nil, fault.New(fault.Unavailable, "git needs a temporary directory that this server can write to (TMPDIR): %v", err)
	}
	return s, nil
}

func (s *Scratch) discover(service remote.Service) func() (*remote.Advertisement, error) {
	result := sync.OnceValues(func() (*remote.Advertisement, error) { return s.remote.Discover(s.background, service) })
	go result() //nolint:errcheck // whoever needs the result calls it again
	return result
}

// Close removes the repository.
func (s *Scratch) Close() {
	s.cancel()
	s.program.folders.remove(s.dir)
	s.endTurn()
}

// run returns what a git command prints, given input.
func (s *Scratch) run(ctx context.Context, input string, args ...string) (string, error) {
	output, _, err := s.execute(ctx, strings.NewReader(input), 0, args)
	return output, err
}

// ask runs a command whose exit status 1 means no.
func (s *Scratch) ask(ctx context.Context, args ...string) (output string, yes bool, err error) {
	output, status, err := s.execute(ctx, nil, 1, args)
	return output, status == 0, err
}

// words runs a command that prints SHAs.
func (s *Scratch) words(ctx context.Context, input string, args ...string) ([]string, error) {
	output, err := s.run(ctx, input, args...)
	return strings.Fields(output), err
}

// execute fails on an exit status above maxStatus. Every value in args is a
// checked SHA, or stands after "--".
func (s *Scratch) execute(ctx context.Context, input io.Reader, maxStatus int, args []string) (string, int, error) {
	command := exec.CommandContext(ctx, s.program.path, args...)
	command.Dir, command.Env = s.dir, slices.Concat(isolation, []string{"GIT_DIR=.", "HOME=" + s.dir})
	var output, complaint bytes.Buffer
	printed := int64(0)
	command.Stdin, command.Stderr = input, &complaint
	command.Stdout = &limitedWriter{w: &output, used: &printed, limit: maxOutput}
	err := command.Run()
	status := command.ProcessState.ExitCode()
	for args[0] == "-c" {
		args = args[2:]
	}
	switch {
	case ctx.Err() != nil:
		return "", status, remote.Interrupted(ctx)
	case printed > maxOutput:
		return "", status, fault.New(fault.OutOfRange, "git %s gave over %d MiB, the most that a call handles; use a clone for this", args[0], maxOutput>>20)
	case err == nil, 0 < status && status <= maxStatus:
		return output.String(), status, nil
	}
	return "", status, fault.New(fault.Unknown, "git %s failed (%v): %.500s", args[0], err, strings.TrimSpace(complaint.String()))
}

// A limitedWriter fails once the count that it adds to is over the limit.
type limitedWriter struct {
	w     io.Writer
	used  *int64
	limit int64
}

func (l *limitedWriter) Write(p []byte) (int, error) {
	if *l.used += int64(len(p)); *l.used > l.limit {
		return 0, io.ErrShortWrite
	}
	return l.w.Write(p)
}

// lines joins values as git reads them from its input.
func lines(values []string) string { return prefixedLines("", values) }

func prefixedLines(prefix string, values []string) string {
	var text strings.Builder
	for _, value := range values {
		text.WriteString(prefix + value + "\n")
	}
	return text.String()
}
