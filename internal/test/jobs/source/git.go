// Package source makes the repositories that jobs run on, and runs git in them.
package source

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// A Repo is the directory of a git repository.
type Repo string

// Git runs git without any of the machine's settings, and returns what it printed.
func (r Repo) Git(ctx context.Context, stdin io.Reader, args ...string) (string, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.quotePath=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}, args...)...)
	command.Dir, command.Stdin, command.Stderr = string(r), stdin, &stderr
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1",
		"GIT_AUTHOR_NAME=Author", "GIT_AUTHOR_EMAIL=author@acme.example",
		"GIT_COMMITTER_NAME=Author", "GIT_COMMITTER_EMAIL=author@acme.example",
	}
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %.2000s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(output), err
}
