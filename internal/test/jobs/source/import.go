package source

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"
	"time"
)

// Executable is the mode of a file that can be run.
const Executable = "100755"

// A Change writes a file, or moves a file or a folder.
type Change struct {
	Path, Content string
	// Mode defaults to a plain file's.
	Mode string
	// From is the path to move to Path.
	From string
}

// A Commit is one to be made.
type Commit struct {
	// Ref is a full name. Parent defaults to the last commit that the same import made on it.
	Ref, Parent string
	Message     string
	When        time.Time
	Changes     []Change
}

// Import makes commits with git fast-import, and returns the SHA of the last.
func (r Repo) Import(ctx context.Context, commits iter.Seq[Commit]) (string, error) {
	stream, feed := io.Pipe()
	defer stream.Close()
	go func() {
		w := bufio.NewWriter(feed)
		for commit := range commits {
			commit.write(w)
		}
		fmt.Fprintln(w, "get-mark :1")
		feed.CloseWithError(w.Flush())
	}()
	sha, err := r.Git(ctx, stream, "fast-import", "--quiet", "--force")
	return strings.TrimSpace(sha), err
}

func (c Commit) write(w io.Writer) {
	fmt.Fprintf(w, "commit %s\nmark :1\ncommitter Author <author@acme.example> %d +0000\ndata %d\n%s\n", c.Ref, c.When.Unix(), len(c.Message), c.Message)
	if c.Parent != "" {
		fmt.Fprintln(w, "from", c.Parent)
	}
	for _, change := range c.Changes {
		if change.From != "" {
			fmt.Fprintln(w, "R", quote(change.From), quote(change.Path))
		} else {
			fmt.Fprintf(w, "M %s inline %s\ndata %d\n%s\n", cmp.Or(change.Mode, "100644"), quote(change.Path), len(change.Content), change.Content)
		}
	}
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func quote(path string) string { return `"` + escapes.Replace(path) + `"` }
