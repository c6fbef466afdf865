package e2e

import (
	"strings"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
)

// A scene is a world with something in it for tools to act on, and the calls
// that do. Every test of every tool runs in two: see [inBothScenes].
type scene struct {
	*world
	table []row
	// check judges a result by a row's want.
	check func(t *testing.T, result *harness.Result, want string)
	// flags are those that a server needs for the scene.
	flags []string

	// The rest is what the rows of [ownScene] refer to.
	uploads        string
	main, x, ready string
	thread         made
	run            postedRun
	ruleset        made
}

// inBothScenes runs a test on the examples in tools.yaml, and on the rows.
func inBothScenes(t *testing.T, test func(t *testing.T, s *scene)) {
	t.Parallel()
	t.Run("examples", func(t *testing.T) { test(t, exampleScene(t)) })
	t.Run("rows", func(t *testing.T) { test(t, ownScene(t)) })
}

// ownScene is a repository with what the demo lacks:
//
//	#1  feature/x, with a review, threads, labels, reviewers and checks
//	#2  feature/y, stacked on #1; feature/z builds on it
//	#3  done, stacked on nothing, and merged
//	#4  ready, which can merge
func ownScene(t *testing.T) *scene {
	uploads := newUploads(t)
	s := &scene{flags: []string{"--attachment-hosts", uploads.host}, uploads: uploads.url}
	s.world = newWorld(t, s.flags...)
	s.check = func(_ *testing.T, result *harness.Result, want string) { result.Has(want) }
	s.main = s.commit("main", files{"big.txt": strings.Repeat("big\n", 300_000)})
	s.git.Git("mv", "README.md", "README.txt")
	s.x = s.commit("feature/x", files{"src/app.txt": numbered(101)})
	s.commit("feature/y", files{"y": "y\n"})
	s.commit("feature/z", files{"z": "z\n"})
	done := s.branch("done", files{"done": "done\n"})
	s.ready = s.branch("ready", files{"ready": "ready\n"})
	s.push("ready:refs/heads/spare", "ready:refs/heads/edit", s.main+":refs/tags/release/1")

	s.open("feature/x", args{"body": s.uploads + "image " + s.uploads + "video" + signed})
	s.stack("feature/y", 1)
	s.call("merge_pull_request", args{"number": s.open("done"), "expectedHeadSha": done}).OK()
	s.open("ready")

	s.create("create_pull_request_review", args{"number": 1, "event": "COMMENT", "body": "See " + s.uploads + "text"})
	s.reviewer().create("create_pull_request_review", args{"number": 1, "event": "APPROVE"})
	s.thread = s.create("create_pull_request_inline_comment", args{"number": 1, "body": "Why?", "anchor": lines(3, 5)})
	s.create("create_pull_request_comment", args{"number": 1, "body": "Spare"})
	for _, label := range []string{"bug", "spare"} {
		s.call("create_label", args{"label": label}).OK()
	}
	s.call("update_pull_request_labels", args{"number": 1, "labels": []string{"bug"}}).OK()
	s.call("request_pull_request_reviewers", args{"number": 1, "users": []string{releaserID}}).OK()
	s.run = s.installation().post(s.x, "test", "failure")
	s.box.REST(t, s.box.Tokens.Installation, "POST", "/repos/acme/"+s.name+"/check-runs/"+s.run.ID+"/annotations",
		`{"annotations":[{"annotationLevel":"failure","message":"Off by one","location":{"path":"src/app.txt","startLine":3,"endLine":4}}]}`)
	s.ruleset = s.create("create_ruleset", protection)
	s.call("grant_repository_access", args{"group": maintainersID, "permission": "write"}).OK()
	s.table = s.rows()
	return s
}

// protection is a ruleset that stops no test's merge.
var protection = args{
	"rulesetName": "Protect", "kind": "merge_branch", "enforcement": "active", "description": "For releases",
	"includedRefNames": []string{"refs/heads/release/*"}, "excludedRefNames": []string{"refs/heads/release/old"},
	"rules":        []args{{"ruleType": "pull_request", "parameters": args{"requiredApprovingReviewCount": 2}}},
	"bypassActors": []args{{"bypassMode": "always", "group": releasersID}},
}

// lines anchors a comment to a range of src/app.txt.
func lines(first, last int) args {
	return args{"kind": "range", "path": "src/app.txt", "side": "right", "startLine": first, "endLine": last}
}

// callerOf returns the caller that a row names, who has every scope.
func (s *scene) callerOf(r row) *world {
	switch r.token {
	case installation:
		return s.installation()
	case app:
		return s.as(s.box.Tokens.App)
	}
	return s.world
}

// newCallerOf is callerOf with a token for which the server has cached nothing.
func (s *scene) newCallerOf(r row) *world {
	if r.token == app {
		return s.callerOf(r)
	}
	return s.holding(r)
}

// holding returns the caller that a row names, with just these scopes.
func (s *scene) holding(r row, scopes ...string) *world {
	if r.token == installation {
		return s.as(s.box.InstallationToken(s.t, scopes...))
	}
	return s.as(s.box.UserToken(s.t, scopes...))
}

// each runs a subtest for each row, in order.
func (s *scene) each(test func(s *scene, r row)) {
	for _, r := range s.table {
		s.t.Run(strings.TrimSuffix(r.tool+"/"+r.view(), "/"), func(t *testing.T) {
			inner := *s
			inner.world = s.in(t)
			test(&inner, r)
		})
	}
}

func (w *world) perform(r row, more ...args) *harness.Result {
	w.t.Helper()
	return w.bare(r.tool, joined(r.args, more...))
}
