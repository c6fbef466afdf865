package sandbox_test

import (
	"strings"
	"testing"

	"origin-mcp/internal/sandbox"
)

func TestTheDemoGoesFromFailingCheckToMerge(t *testing.T) {
	t.Parallel()
	b := start(t, sandbox.Config{LiveDemo: true})
	c := b.clone(web)
	c.git("checkout", "feature/discounts")
	cart := c.git("show", "HEAD:src/cart.js")
	verdict := func(sha string) reply {
		t.Helper()
		return b.user.await(web+"/commits/"+sha+"/check-runs?checkName=test", "checkRuns.0.status", "completed")
	}
	push := func(discount string) string {
		defer c.git("push", "origin", "HEAD")
		return c.commit("Fix", "src/cart.js", strings.Replace(cart, "amount * percentOff", discount, 1))
	}

	wrong := push("amount * percentOff / 1000")
	run := web + "/check-runs/" + verdict(wrong).has("checkRuns.0.conclusion", "failure",
		"checkRuns.0.output.summary", "`takes 10% off`: expected 1800, got 1980.").str("checkRuns.0.id")
	b.user.post(run+"/rerequest", "").has("status", "rerequested")
	verdict(wrong).has("checkRuns.0.conclusion", "failure")
	b.user.get(run+"/annotations").has("annotations.#.location.path", "test/discount.test.js", "annotations.#.location.startLine", "6")
	b.user.get(web+"/pulls/1/reviews").has("reviews.#", "0")

	verdict(push("(amount / 100) * percentOff")).has("checkRuns.0.conclusion", "success", "checkRuns.0.output.title", "2 tests passed")
	b.user.post(web+"/pulls/1/merge", "").has("mergedPullNumbers", "1")

	pull := b.propose(web, c, "docs", "main", "docs/new.md", "New\n")
	verdict(c.git("rev-parse", "HEAD"))
	b.user.post(pull+"/merge", "").fails(9, "approvals")
	b.user.post(pull+"/requested_reviewers", `{"users":[%q]}`, reviewerID).ok()
	b.user.post(pull+"/merge", "").ok()

	repo, plain := b.plainRepo()
	b.propose(repo, plain, "topic", "main", "a.test.js", "throw 1\n")
	b.user.get(repo+"/commits/"+plain.git("rev-parse", "HEAD")+"/check-runs").has("checkRuns.#", "0")
}
