package demo

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"origin-mcp/internal/sandbox/forge"
)

// web builds acme/web.
type web struct {
	Team
	repo                 *forge.Repo
	url                  string
	author, reviewer, ci *forge.Caller
}

func (t Team) addWeb(f *forge.Forge, live bool) error {
	repo, err := f.Home.CreateRepo("web", "main")
	if err != nil {
		return err
	}
	w := web{t, repo, f.URL, &forge.Caller{User: t.Author}, &forge.Caller{User: t.Reviewer}, &forge.Caller{App: &f.App}}
	if live {
		repo.Watch = w.watch
	}
	for _, step := range []func() error{w.addHistory, w.addSettings, w.addRulesets, w.addFailingPull, w.addStack, w.fixIDs} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func (w web) addHistory() error {
	if err := w.replay(w.repo.Git, webHistory); err != nil {
		return err
	}
	w.repo.PushedAt = forge.Now()
	return w.repo.Git.CreateTag("v1.0.0", w.repo.Git.Tip("main"), w.authorship("Version 1.0.0\n", time.Hour))
}

func (w web) addSettings() error {
	for _, label := range []forge.Label{
		{Name: "bug", Color: "d73a4a", Description: "Something is wrong"},
		{Name: "enhancement", Color: "a2eeef", Description: "Something new"},
		{Name: "needs review", Color: "fbca04", Description: "Waiting for a reviewer"},
	} {
		if _, err := w.repo.CreateLabel(label); err != nil {
			return err
		}
	}
	return errors.Join(
		w.repo.SetGrant(forge.Grant{Holder: forge.Holder{TeamGroup: forge.Members}, Permission: forge.Read}),
		w.repo.SetGrant(forge.Grant{Holder: forge.Holder{Group: w.maintainers}, Permission: forge.Write}),
		w.repo.SetGrant(forge.Grant{Holder: forge.Holder{User: w.Reviewer}, Permission: forge.Write}),
		w.repo.Namespace.SetGrant(forge.Grant{Holder: forge.Holder{User: w.Author}, Permission: forge.Admin}),
		w.repo.Namespace.SetGrant(forge.Grant{Holder: forge.Holder{Group: w.maintainers}, Permission: forge.Read}),
	)
}

func (w web) addRulesets() error {
	type parameters = map[string]json.RawMessage
	checks := fmt.Appendf(nil, `[{"actorKind":"app","actorId":%q,"groupKey":"ci","runKey":"test","name":"test"}]`, w.ci.App.ID)
	for _, ruleset := range []forge.Ruleset{{
		Name: "Review and test", Description: "A merge needs an approval and passing tests.", Kind: "merge_branch",
		Rules: []*forge.Rule{
			{Type: "pull_request", Parameters: parameters{"requiredApprovingReviewCount": []byte("1")}},
			{Type: "require_status_checks", Parameters: parameters{"requiredChecks": checks}},
		},
	}, {
		Name: "Keep history", Description: "No force pushes, and no deletion.", Kind: "push_branch",
		Rules:        []*forge.Rule{{Type: "non_fast_forward"}, {Type: "deletion"}},
		BypassActors: []*forge.BypassActor{{Mode: "always", Group: &forge.ByID{ID: w.releasers.ID}}},
	}} {
		ruleset.Enforcement, ruleset.Included = "active", []string{"~DEFAULT_BRANCH"}
		if _, err := w.repo.CreateRuleset(ruleset); err != nil {
			return err
		}
	}
	return nil
}

func (w web) addFailingPull() error {
	p, err := w.repo.CreatePull(w.author, forge.NewPull{
		Title: "Add percentage discounts", Head: "feature/discounts", Base: "main",
		Body: "Lets a cart take a percentage off its total.\n\n![The discount banner](" + w.url + AttachmentPath + ")",
	})
	if err != nil {
		return err
	}
	_, labelErr := p.SetLabels(w.author, nil, forge.LabelNames{Labels: []string{"enhancement", "needs review"}})
	_, commentErr := p.CreateComment(w.reviewer, "", forge.NewComment{
		Body:   "`percentOff` is 10 for 10%, so this needs dividing by 100.",
		Inline: &forge.Anchor{Path: "src/cart.js", Side: "right", StartLine: 6, EndLine: 7},
	})
	_, requestErr := p.RequestReviewers(forge.ReviewerNames{Users: []string{w.Reviewer.ID}})
	_, lintErr := w.postCheck(p.Latest().HeadSHA, "lint", finished("success", aMinuteAgo()))
	return errors.Join(labelErr, commentErr, requestErr, lintErr, w.test(p.Latest().HeadSHA, aMinuteAgo()))
}

func aMinuteAgo() time.Time { return forge.Now().Add(-time.Minute) }

// addStack adds three pull requests, each on the one before, that are ready to merge.
func (w web) addStack() error {
	next := forge.NewPull{Base: "main"}
	for _, member := range []struct{ head, title string }{
		{"search/index", "Index products by word"},
		{"search/query", "Look products up in the index"},
		{"search/results", "Show search results with prices"},
	} {
		next.Head, next.Title, next.Body = member.head, member.title, "One part of product search."
		p, err := w.repo.CreatePull(w.author, next)
		if err != nil {
			return err
		}
		_, reviewErr := p.CreateReview(w.reviewer, forge.NewReview{Verdict: forge.Approve, Body: "Looks right."})
		if err := errors.Join(reviewErr, w.test(p.Latest().HeadSHA, aMinuteAgo())); err != nil {
			return err
		}
		next = forge.NewPull{Base: p.Head, ParentPullRequest: &forge.ParentSelector{ID: &p.ID}}
	}
	top := w.repo.Pulls[len(w.repo.Pulls)-1]
	_, commentErr := top.CreateComment(w.author, "", forge.NewComment{Body: "This is the last part."})
	_, reviewErr := top.CreateReview(w.author, forge.NewReview{Verdict: "comment", Body: "Sorting is left for later."})
	return errors.Join(commentErr, reviewErr)
}

// fixIDs gives fixed ids to what examples name.
func (w web) fixIDs() error {
	failing, top := w.repo.Pulls[0], w.repo.Pulls[3]
	run := forge.RunsOf(failing.Suites())[1]
	run.ID = fixedID("cr", "failing")
	for _, annotation := range run.Annotations {
		annotation.CheckRunID = run.ID
	}
	failing.Comments[0].ID, failing.Comments[0].Thread.ID = fixedID("cmt", "discount"), fixedID("cth", "discount")
	top.Comments[0].ID = fixedID("cmt", "author")
	top.Reviews[0].ID, top.Reviews[1].ID = fixedID("rev", "approval"), fixedID("rev", "author")
	w.repo.Rulesets[0].ID, w.repo.Rulesets[1].ID = fixedID("rs", "review"), fixedID("rs", "history")
	return nil
}
