package jobs

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"image"
	"image/png"
	"strings"
	"time"

	"origin-mcp/internal/test/jobs/source"
)

// A Call is a tool or a view that needs a real repository, with a task that calls it once.
type Call struct {
	// Name is the tool's, and then the view's.
	Name    string
	prepare func(*scene) task
}

// Calls are those that the benchmark cannot time on made-up replies.
var Calls = []Call{
	{"compare_commits commits", listRange},
	{"get_image", viewImage},
	{"blame", blameLine},
	{"update_pull_request_branch", mergeBase},
	{"cherry_pick", backport},
	{"revert", revert},
	{"create_tag", tagRelease},
	{"rebase_pull_request", rebaseOnBase},
}

// Time makes a call through a new server, checks its outcome, and returns how
// long the client waited for it.
func (r *Rig) Time(call Call, over Transport) (_ time.Duration, err error) {
	defer catch(&err)
	t, a := r.prepare(Job{prepare: call.prepare}), r.newAgent(over, "--toolsets=all")
	defer a.close()
	r.measure(t, func() { t.withTools(a) })
	tool, _, _ := strings.Cut(call.Name, " ")
	return a.waited[tool], nil
}

// listRange lists the newest tenth of the history.
func listRange(s *scene) task {
	history := s.local.lines("rev-list", "--first-parent", s.survey.head)
	base := history[len(history)/10]
	want := s.local.lines("rev-list", base+".."+s.survey.head)
	return task{withTools: func(a *agent) {
		got := a.call("compare_commits", object{"view": "commits", "base": base, "head": s.survey.head})
		same("aheadBy", len(want), int(got.Get("aheadBy").Int()))
		mentions(got.Get("commits").Raw, s.survey.head[:shortSHA])
	}}
}

// viewImage reads a picture that has about 500 bytes for each file of the repository, up to 1 MB.
func viewImage(s *scene) task {
	picture := image.NewGray(image.Rect(0, 0, 500, min(len(s.survey.paths), 2000)))
	must(rand.Read(picture.Pix))
	var file bytes.Buffer
	check(png.Encode(&file, picture))
	branch := s.push("picture", s.commit(s.survey.head, "Add a picture", source.Change{Path: "noise.png", Content: file.String()}))
	return task{withTools: func(a *agent) {
		a.call("get_image", object{"path": "noise.png", "ref": branch})
		if !bytes.Equal(a.image, file.Bytes()) {
			failf("the image, of %d bytes, is not the file, of %d", len(a.image), file.Len())
		}
	}}
}

func tagRelease(s *scene) task {
	tag := s.branch("v1")
	return task{
		withTools: func(a *agent) { a.call("create_tag", object{"tag": tag, "message": "Release"}) },
		check: func() {
			mentions(s.local.git("ls-remote", "origin", fmt.Sprintf("refs/tags/%s^{}", tag)), s.survey.head)
		},
	}
}

// A behind is a pull request whose base has since changed another line of its file.
type behind struct {
	number             int64
	branch, head, base string
	// merged is a commit with both changes.
	merged string
}

func (s *scene) fallBehind() behind {
	const theirs = "// A change on the base."
	file := s.survey.code(1)[0]
	ours := withLine(file, 10, "// A change on the branch.")
	b := behind{head: s.commit(s.survey.head, "Change the branch", ours), base: s.commit(s.survey.head, "Change the base", withLine(file, 30, theirs))}
	b.branch, b.merged = s.push("topic", b.head), s.commit(b.head, "Have both", withLine(ours, 30, theirs))
	b.number = s.author().open("Change the branch", b.branch, s.push("trunk", s.survey.head))
	s.push("trunk", b.base)
	return b
}

func mergeBase(s *scene) task {
	b := s.fallBehind()
	return task{
		withTools: func(a *agent) { a.call("update_pull_request_branch", object{"number": b.number}) },
		check:     func() { s.expect(b.branch, b.merged, b.head, b.base) },
	}
}

func rebaseOnBase(s *scene) task {
	b := s.fallBehind()
	return task{
		withTools: func(a *agent) { a.call("rebase_pull_request", object{"number": b.number}) },
		check:     func() { s.expect(b.branch, b.merged, b.base) },
	}
}
