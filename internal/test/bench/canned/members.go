package canned

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// The tables here say what the spec cannot: what members usually hold. A key is
// a member's name, with or without its schema's.

// optional lists the members that Origin leaves out unless they apply.
var optional = []string{
	"app", "serviceAccount", "performedVia", "group", "teamGroup", "team", "originRole",
	"mirror", "suspendedAt", "deletedAt", "stats", "previousFilename",
	"closedAt", "mergedAt", "mergeCommitSha", "autoMerge", "stack", "parentPullRequest", "dismissal", "resolvedAt",
	"rerequestedAt", "rerequestedBy", "deadlineAt",
	"requiredApprovals", "codeownerApproval", "mergeConflict", "stackShape",
}

// literals are JSON.
var literals = map[string]string{
	"found":                       "true",
	"synced":                      "true",
	"allowMergeCommit":            "true",
	"viewerCanCreateRepositories": "true",
	"CommitComparison.behindBy":   "0",
	"RulesetRule.parameters":      `{"requiredApprovingReviewCount":1}`,
}

// lengths are those of the lists that do not usually have one item.
var lengths = map[string]int{"entries": 0, "createdLabels": 0, "reactions": 0, "PullRequest.labels": 2}

const usualFile = 400

var texts = map[string]func(*builder) string{
	"nextPageToken":                       always(""),
	"slug":                                always("acme"),
	"fullName":                            always("acme/web"),
	"defaultBranch":                       always("main"),
	"color":                               always("d73a4a"),
	"emoji":                               always("👍"),
	"mode":                                always("100644"),
	"ruleType":                            always("pull_request"),
	"Content.type":                        always("file"),
	"encoding":                            always("base64"),
	"GitTreeEntry.type":                   always("blob"),
	"TaggedObject.type":                   always("commit"),
	"CommitFile.status":                   always("modified"),
	"PullRequestFile.status":              always("modified"),
	"PullRequest.state":                   always("open"),
	"PullRequestMergeability.verdict":     always("blocked"),
	"PullRequestMergeabilityBlocker.kind": always("required_checks"),
	"CheckRun.status":                     always("completed"),
	"CheckRun.baseSha":                    always(""),
	"CheckSuite.baseSha":                  always(""),
	"number":                              always("1"),
	"queuedPullNumbers":                   always("8"),
	"PullRequestVersionReference.headSha": always(reviewedHead),
	"PullRequestVersionReference.baseSha": always(reviewedBase),
	"mergedPullNumbers":                   always("7"),

	"PullRequest.number":          (*builder).number,
	"PullRequestReference.number": func(b *builder) string { return strconv.Itoa(firstPull + b.item) },
	"CommentThread.id":            func(b *builder) string { return "cth_" + strconv.Itoa(b.item/commentsPerThread) },
	"GitRef.ref":                  func(b *builder) string { return "refs/tags/" + b.Slug() },
	"email":                       func(b *builder) string { return b.Slug() + "@example.com" },
	"CheckRun.conclusion": func(b *builder) string {
		if b.item%10 == 0 {
			return "failure"
		}
		return "success"
	},

	"path":              (*builder).Path,
	"filename":          (*builder).Path,
	"displayName":       words(2),
	"CommitAuthor.name": words(2),
	"Label.name":        words(1),
	"CheckRun.name":     words(3),
	"Ruleset.name":      words(3),
	"title":             words(7),
	"description":       words(5),

	"PullRequest.body": markdown(1000),
	"body":             markdown(300),
	"message":          markdown(150),
	"summary":          markdown(150),
	"text":             markdown(300),
	"rawDetails":       func(b *builder) string { return b.Code(b.size(100)) },
	"line":             func(b *builder) string { return strings.ReplaceAll(b.Code(70), "\n", "") },
	"patch":            func(b *builder) string { return b.Patch(b.size(1800)) },
	"content": func(b *builder) string {
		return base64.StdEncoding.EncodeToString([]byte(FirstLine + b.Code(max(b.size(usualFile)-len(FirstLine), 0))))
	},
	"Content.size": func(b *builder) string {
		return strconv.Itoa(b.sizeAt(strings.TrimSuffix(b.path, "size")+"content", usualFile))
	},
}

// FirstLine opens every file and occurs nowhere else, so an edit can replace it.
const FirstLine = "package web\n"

const (
	// Comments are all on one version, as most are, which is not the latest.
	reviewedHead = "1111111111111111111111111111111111111111"
	reviewedBase = "2222222222222222222222222222222222222222"

	firstPull         = 7
	commentsPerThread = 5
)

// number makes a lone pull request #7, and listed ones #8 and up. With its
// parent being the number before, a list is one stack.
func (b *builder) number() string {
	if b.depth == 0 {
		return strconv.Itoa(firstPull)
	}
	return strconv.Itoa(firstPull + 1 + b.item)
}

func always(text string) func(*builder) string { return func(*builder) string { return text } }

func words(n int) func(*builder) string { return func(b *builder) string { return b.Words(n) } }

func markdown(usual int) func(*builder) string {
	return func(b *builder) string { return b.Markdown(b.size(usual)) }
}
