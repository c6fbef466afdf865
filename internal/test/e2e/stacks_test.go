package e2e

import (
	"strings"
	"testing"
)

func TestStackingANewPullRequest(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("behind", files{"behind": ""})
	w.commit("feature/x", files{"later": ""})
	w.commit("current", files{"current": ""})
	w.branch("it's/apart", files{"apart": ""})
	onFirst := func(head string) args { return args{"title": "Child", "head": head, "parentPullNumber": 1} }

	var advice string
	w.unwritten(func() {
		w.call("create_pull_request", onFirst("current"), args{"base": "main"}).Fails("validation_error", "feature/x")
		w.call("create_pull_request", onFirst("nowhere")).Fails("not_found")
		advice = w.call("create_pull_request", onFirst("it's/apart")).Fails("validation_error", "git rebase").Message
	})
	w.call("create_pull_request", onFirst("current"), args{"base": "refs/heads/feature/x", "body": "Text", "draft": true}).
		Has(`{"number":2,"state":"open","draft":true,"base":{"ref":"feature/x"},"stackParent":1,"needsRestack":false}`)
	w.call("create_pull_request", onFirst("behind")).Has(`{"stackParent":1,"needsRestack":true}`)

	// The rebase that the refusal gives must work as it is.
	w.git.Git("remote", "add", "origin", w.remote)
	_, commands, _ := strings.Cut(advice, "in a checkout run: ")
	w.git.Git("-c", "alias.advice=!"+commands, "advice")
	w.call("create_pull_request", onFirst("it's/apart")).Has(`{"stackParent":1,"needsRestack":false}`)
	w.view(1, "stack").Has(`{"parent":null,"children":[2,3,4],"mergePrefix":[1],"convergence":null}`)
}

func TestChangingABase(t *testing.T) {
	w, _ := pullWorld(t)
	child := w.commit("child", files{"child": ""})
	w.branch("release", files{"release": ""})
	w.branch("apart", files{"apart": ""})
	w.open("child")
	w.open("apart")
	change := func(number int, to args, want string) {
		t.Helper()
		requests := w.sent(func() {
			w.call("update_pull_request_base", args{"number": number}, to).Has(want).Has(`{"head":{"sha":%v}}`, child)
		})
		equal(t, "updates", strings.Count(strings.Join(routes(requests), " "), "PATCH"), 1)
	}
	const stacked = `{"base":{"ref":"feature/x"},"stackParent":1,"needsRestack":false}`
	change(2, args{"parentPullNumber": 1}, stacked)
	change(2, args{"base": "release"}, `{"base":{"ref":"release"},"stackParent":null}`)
	change(2, args{"base": "feature/x"}, stacked)
	change(2, args{"base": "main"}, `{"base":{"ref":"main"},"stackParent":null}`)
	w.commit("feature/x", files{"later": ""})
	change(2, args{"parentPullNumber": 1}, `{"stackParent":1,"needsRestack":true}`)

	w.unwritten(func() {
		w.call("update_pull_request_base", args{"number": 3, "parentPullNumber": 1}).Fails("validation_error", "git rebase origin/feature/x apart")
		w.call("update_pull_request_base", args{"number": 3, "base": "feature/x"}).Fails("validation_error", "git rebase")
		w.call("update_pull_request_base", args{"number": 3, "parentPullNumber": 3}).Fails("validation_error", "itself")
	})
	w.invalid("update_pull_request_base", args{"number": 2}, "base", "parentPullNumber")
	w.invalid("update_pull_request_base", args{"number": 2, "base": "main", "parentPullNumber": 1}, "only one")
}

func TestAStackIsReviewedAndLandsInOneCommit(t *testing.T) {
	w, _ := pullWorld(t)
	reviewer, ci := w.reviewer(), w.installation()
	w.protectMain()
	heads := []string{w.git.SHA("feature/x"), w.commit("feature/y", files{"y": "y\n"}), w.commit("feature/z", files{"z": "z\n"})}
	w.stack("feature/z", w.stack("feature/y", 1))
	w.view(2, "stack").Has(`{"parent":1,"children":[3],"mergePrefix":[1,2],"members":[{"number":1},{"number":2},{"number":3}]}`)
	w.view(2, "files").Has(`{"files":[{"path":"y"}]}`)

	w.discuss(reviewer, 1)
	for i, head := range heads {
		reviewer.call("create_pull_request_review", args{"number": i + 1, "event": "APPROVE"}).OK()
		ci.post(head, "test", map[bool]string{true: "failure", false: "success"}[i == 0])
	}
	w.merge(2, heads[0]).Fails("conflict", heads[1])
	w.call("get_pull_request_requirements", args{"number": 2}).Has(`{"mergeable":false,"mergePrefix":[1,2],"blockers":[{"kind":"required_checks","number":1}]}`)
	w.merge(2, heads[1]).Fails("conflict", "#1", "test")
	equal(t, "main after the refusals", w.clone().SHA("HEAD"), w.git.SHA("main"))

	ci.post(heads[0], "test", "success")
	merged := w.merge(2, heads[1]).Has(`{"mergedPrefix":[1,2],"skippedDescendants":[]}`)
	clone := w.clone()
	merged.Has(`{"mergeCommitSha":%v}`, clone.SHA("HEAD"))
	equal(t, "parents", clone.Git("log", "-1", "--format=%P"), w.git.SHA("main")+" "+heads[1])
	equal(t, "files", clone.Git("diff", "--name-only", "HEAD^"), "src/app.txt\ny")

	w.view(3, "stack").Has(`{"parent":2,"mergePrefix":[3],"members":[{"merged":true},{"merged":true},{"base":{"ref":"main"}}]}`)
	w.merge(3, heads[2]).Has(`{"mergedPrefix":[3]}`)
	equal(t, "the final tree", w.clone().SHA("HEAD^{tree}"), w.git.SHA("feature/z^{tree}"))
}

func TestNoRebaseIsAdvisedThatWouldDoHarm(t *testing.T) {
	w, _ := pullWorld(t)
	w.commit("feature/y", files{"y": "y\n"})
	w.commit("feature/z", files{"z": "z\n"})
	w.stack("feature/z", w.stack("feature/y", 1))
	done := w.branch("done", files{"done": ""})
	w.merge(w.open("done"), done).OK()
	w.unwritten(func() {
		w.call("update_pull_request_base", args{"number": 1, "parentPullNumber": 3}).Fails("validation_error", "#3 is stacked on #1")
		w.call("update_pull_request_base", args{"number": 1, "base": "feature/y"}).Fails("validation_error", "#2 is stacked on #1")
		w.call("update_pull_request_base", args{"number": 1, "parentPullNumber": 4}).Fails("validation_error", "#4 is merged or closed")
	})
	w.call("update_pull_request_base", args{"number": 3, "parentPullNumber": 1}).Has(`{"stackParent":1}`)
}
