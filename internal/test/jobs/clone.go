package jobs

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"origin-mcp/internal/test/jobs/source"
)

// A clone is a git repository in which every command must succeed.
type clone struct {
	ctx context.Context
	dir source.Repo
}

// raw returns exactly what git printed.
func (c clone) raw(args ...string) string { return must(c.dir.Git(c.ctx, nil, args...)) }

func (c clone) git(args ...string) string { return strings.TrimSpace(c.raw(args...)) }

func (c clone) lines(args ...string) []string {
	return strings.FieldsFunc(c.raw(args...), func(r rune) bool { return r == '\n' })
}

func (c clone) read(path string) string {
	return string(must(os.ReadFile(filepath.Join(string(c.dir), path))))
}

func (c clone) write(path, content string) {
	check(os.WriteFile(filepath.Join(string(c.dir), path), []byte(content), 0o600))
}

// publish commits the work tree and pushes it to a branch.
func (c clone) publish(branch, message string) {
	c.git("commit", "--quiet", "--all", "--message", message)
	c.push(branch)
}

func (c clone) push(branch string) { c.git("push", "--quiet", "origin", "HEAD:"+heads+branch) }

// copyTo returns a copy that git finds as fresh as the original.
func (c clone) copyTo(dir string) clone {
	check(exec.CommandContext(c.ctx, "cp", "-a", string(c.dir), dir).Run())
	c.dir = source.Repo(dir)
	c.git("update-index", "-q", "--refresh")
	return c
}
