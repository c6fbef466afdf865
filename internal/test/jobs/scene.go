package jobs

import (
	"slices"
	"strings"
	"time"

	"github.com/google/go-cmp/cmp"

	"origin-mcp/internal/test/jobs/source"
)

const heads = "refs/heads/"

// A scene is where one job starts from. It has branches of its own, and leaves
// the default branch alone. Nothing that it does goes through the proxy.
type scene struct {
	*Rig
	prefix string
}

func (s *scene) branch(name string) string { return s.prefix + name }

func (s *scene) author() client   { return s.client(s.origin.URL, s.origin.Tokens.User) }
func (s *scene) reviewer() client { return s.client(s.origin.URL, s.origin.Tokens.Reviewer) }

// commit makes a commit that Origin does not have yet, and returns its SHA.
func (s *scene) commit(parent, message string, changes ...source.Change) string {
	return s.commitAt(time.Now(), parent, message, changes...)
}

func (s *scene) commitAt(when time.Time, parent, message string, changes ...source.Change) string {
	commit := source.Commit{Ref: "refs/scene", Parent: parent, Message: message + "\n", When: when, Changes: changes}
	return must(s.local.dir.Import(s.ctx, slices.Values([]source.Commit{commit})))
}

// push points one of the scene's branches at a commit, and returns its name.
func (s *scene) push(name, sha string) string {
	s.local.git("push", "--quiet", "--force", "origin", sha+":"+heads+s.branch(name))
	return s.branch(name)
}

// merge lands a commit on base as a pull request, and returns its number.
func (s *scene) merge(title, sha, base, method string) int64 {
	number := s.author().open(title, s.push(sha[:8], sha), base)
	s.author().post(pull(number)+"/merge", object{"expectedHeadSha": sha, "mergeMethod": method})
	return number
}

// fetch returns the head of a branch on Origin.
func (s *scene) fetch(branch string) string {
	s.local.git("fetch", "--quiet", "--no-tags", "origin", heads+branch)
	return s.local.git("rev-parse", "FETCH_HEAD")
}

// expect fails unless a branch on Origin has these parents, and the files of a commit.
func (s *scene) expect(branch, files string, parents ...string) {
	head := s.fetch(branch)
	same("the parents of "+branch, parents, s.local.lines("rev-parse", head+"^@"))
	if differences := s.local.git("diff", "--stat", "--summary", files, head); differences != "" {
		failf("%s differs from what the job must make:\n%s", branch, differences)
	}
}

func same[T any](what string, want, got T) {
	if diff := cmp.Diff(want, got); diff != "" {
		failf("%s (-want +got):\n%.2000s", what, diff)
	}
}

// withLine returns a file with another text on one line, counted from 1.
func withLine(file source.Change, number int, text string) source.Change {
	lines := strings.SplitAfter(file.Content, "\n")
	lines[number-1] = text + "\n"
	file.Content = strings.Join(lines, "")
	return file
}
