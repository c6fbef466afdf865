# The calls that the benchmark makes. Origin's replies are built from the spec,
# so a case says only what is particular to it:
#
#   tool, view  what is called; variant tells two cases of one view apart
#   token       app or installation, if a user's will not do
#   args        arguments, beyond the required ones below
#   grow        sizes in the large case: a list's length or a text's bytes, by
#               the member's path, within what Origin allows
#   sizes       the same, in every case
#   set         strings in Origin's replies, by path
#   with        optional members that Origin sends
#   relay       the path of Origin's that the relay is asked for
#
# $words, $sha, $markdown, $code, $firstLine and $attachment stand for generated
# text. $markdown and $code can grow.

# The value of a required argument that a case does not give.
required:
  owner: acme
  name: web
  number: 7
  path: internal/server/handler.go
  sha: $sha
  headSha: $sha
  expectedHeadSha: $sha
  base: main
  head: topic
  branch: topic
  title: $words
  body: $markdown
  message: $words
  query: $words
  label: $words
  labels: [$words]
  commentId: cmt_1
  threadId: cth_0
  reviewId: rev_1
  rulesetId: rs_1
  checkRunId: cr_1

# Timed against the peers, at the large size.
workloads:
  - {relay: /mcp}
  - {tool: get_repository, relay: /v1/origin/repos/acme/web}
  - tool: list_pull_requests
    args: {pageSize: 100}
    grow: {ListPullRequests.pullRequests: 100}
    relay: /v1/origin/repos/acme/web/pulls?pageSize=100
  - tool: get_file_contents
    grow: {GetContents.content: 200000}
    relay: /v1/origin/repos/acme/web/contents?path=internal/server/handler.go

# A typical review, part by part and, last, in one call.
review:
  - tool: pull_request_read
    view: summary
    sizes: &typical
      ListPullRequestRequestedReviewers.reviewers: 2
      ListPullRequestRequestedReviewers.users: 2
      ListPullRequestRequestedReviewers.groups: 0
      ListPullRequestFiles.files: 12
      ListPullRequestReviews.reviews: 3
      ListPullRequestComments.comments: 15
      ListCheckRunsForCommit.checkRuns: 10
      ListCheckSuitesForCommit.checkSuites: 2
  - {tool: pull_request_read, view: files, sizes: *typical}
  - {tool: pull_request_read, view: comments, sizes: *typical}
  - {tool: checks_read, args: {number: 7}, sizes: *typical}
  - {tool: pull_request_read, view: overview, sizes: *typical}

# Replies that grow, and other branches of hooks. A tool or view with no case here
# is measured on its example in tools.yaml.
cases:
  - {tool: list_repositories, grow: {ListRepos.repositories: 100}}
  - {tool: list_namespaces, grow: {ListNamespaces.namespaces: 100}}
  - {tool: create_repository, args: {owner: acme}}
  - {tool: create_repository, variant: no owner, set: {ListNamespaces.namespaces.namespace.type: user}}
  - {tool: get_file_contents, grow: {GetContents.content: 200000}}
  - {tool: get_file_contents, variant: range, args: {startLine: 2, endLine: 400}, grow: {GetContents.content: 200000}}
  - tool: get_file_contents
    variant: directory
    args: {path: internal}
    sizes: {GetContents.entries: 2}
    grow: {GetContents.entries: 1000}
    set: {GetContents.type: dir, GetContents.content: "", GetContents.entries.content: ""}
  - {tool: get_git_tree, args: {recursive: true}, grow: {GetTree.tree: 1000}}
  - {tool: find_files, args: {pattern: "*"}, set: {GetTree.tree.type: blob}, grow: {GetTree.tree: 1000}}
  - {tool: grep_contents, view: matches, grow: {GrepContents.matches: 1000}}
  - {tool: grep_contents, view: lines, grow: {GrepContents.matches: 1000}}
  - {tool: grep_contents, view: files, grow: {GrepContents.matches: 1000}}
  - {tool: list_branches, grow: {ListBranches.branches: 100}}
  - {tool: list_commits, view: full, grow: {ListCommits.commits: 100}}
  - {tool: list_commits, view: oneline, grow: {ListCommits.commits: 100}}
  - {tool: commit_read, view: metadata, with: [stats], grow: {GetCommit.commit.message: 60000}}
  - {tool: commit_read, view: metadata, variant: ref with a slash, args: {sha: fix/cache}, with: [stats]}
  - {tool: commit_read, view: files, grow: {ListCommitFiles.files: 100}}
  - {tool: commit_read, view: patch, grow: {ListCommitFiles.files: 100}}
  - {tool: compare_commits, view: summary, grow: {CompareCommits.headCommit.commit.message: 60000}}
  - {tool: compare_commits, view: summary, variant: refs with slashes, args: {base: release/1, head: fix/cache}}
  - {tool: compare_commits, view: files, grow: {ListComparisonFiles.files: 100}}
  - {tool: list_pull_requests, grow: {ListPullRequests.pullRequests: 100}}
  - {tool: search_pull_requests, args: {owner: acme}, grow: {SearchPullRequests.pullRequests: 100}}
  - {tool: pull_request_read, view: summary, grow: {GetPullRequest.body: 60000}}
  - {tool: pull_request_read, view: files, grow: {ListPullRequestFiles.files: 100}}
  - {tool: pull_request_read, view: diff, grow: {ListComparisonFiles.files: 100}}
  - {tool: compare_commits, view: diff, grow: {ListComparisonFiles.files: 100}}
  - {tool: pull_request_read, view: commits, grow: {ListPullRequestCommits.commits: 100}}
  - {tool: pull_request_read, view: reviews, grow: {ListPullRequestReviews.reviews: 100}}
  - {tool: pull_request_read, view: comments, grow: {ListPullRequestComments.comments: 100}}
  - tool: pull_request_read
    view: stack
    with: [stack, parentPullRequest]
    set: {GetPullRequest.stack.parentPullRequest.number: "6"}
    grow: {ListPullRequests.pullRequests: 100}
  - {tool: pull_request_read, view: threads, args: {threadIds: [cth_0]}, grow: {ListPullRequestComments.comments: 100}}
  - tool: pull_request_read
    view: overview
    grow:
      ListPullRequestFiles.files: 100
      ListPullRequestReviews.reviews: 30
      ListPullRequestComments.comments: 100
      ListCheckRunsForCommit.checkRuns: 50
  - {tool: get_pull_request_attachment, args: {url: $attachment}, set: {GetPullRequest.body: $attachment}, grow: {Attachment: 200000}}
  - {tool: create_pull_request, args: {base: main, body: $markdown}, grow: {$markdown: 60000, CreatePullRequest.body: 60000}}
  - {tool: create_pull_request, variant: stacked, args: {parentPullNumber: 6}}
  - {tool: update_pull_request, args: {body: $markdown}, grow: {$markdown: 60000, UpdatePullRequest.body: 60000}}
  - {tool: update_pull_request_base, args: {base: main}, sizes: {ListPullRequests.pullRequests: 0}, grow: {GetPullRequest.body: 60000, UpdatePullRequest.body: 60000}}
  - {tool: update_pull_request_base, variant: stacked, args: {base: topic}, set: {ListPullRequests.pullRequests.head.ref: topic}}
  - {tool: merge_pull_request, grow: {MergePullRequest.pullRequest.body: 60000}}
  - tool: create_pull_request_review
    args:
      event: REQUEST_CHANGES
      body: $markdown
      comments: [{body: $words, anchor: &anchor {kind: line, path: main.go, side: right, startLine: 12}}]
    grow: {$markdown: 60000, CreatePullRequestReview.body: 60000}
  - {tool: update_pull_request_review, grow: {$markdown: 60000, UpdatePullRequestReview.body: 60000}}
  - {tool: dismiss_pull_request_review, with: [dismissal], grow: {DismissPullRequestReview.body: 60000}}
  - {tool: create_pull_request_comment, grow: &comment {$markdown: 60000, CreatePullRequestComment.body: 60000}}
  - {tool: create_pull_request_inline_comment, args: {anchor: *anchor}, grow: *comment}
  - {tool: reply_pull_request_review_thread, grow: *comment}
  - {tool: update_pull_request_review_thread, args: {resolved: true}, with: [resolvedAt]}
  - {tool: update_pull_request_comment, grow: {$markdown: 60000, UpdatePullRequestComment.body: 60000}}
  - {tool: update_pull_request_labels, grow: {SetPullRequestLabels.labels: 100}}
  - {tool: request_pull_request_reviewers, args: {users: [user_1]}, grow: {RequestPullRequestReviewers.reviewers: 100}}
  - {tool: remove_pull_request_reviewers, args: {users: [user_1]}}
  - {tool: checks_read, variant: pull request, args: {number: 7}, grow: {ListCheckRunsForCommit.checkRuns: 100}}
  - {tool: checks_read, variant: commit, args: {sha: $sha}, grow: {ListCheckRunsForCommit.checkRuns: 100}}
  - {tool: checks_read, variant: suite, args: {target: {type: suite, checkSuiteId: crg_1}}, grow: {ListCheckRunsForSuite.checkRuns: 100}}
  - {tool: checks_read, variant: run, args: {target: {type: run, checkRunId: cr_1}}, grow: {GetCheckRun.output.text: 60000}}
  - {tool: list_rulesets, grow: {ListRulesets.rulesets: 100}}
  - {tool: get_ruleset, grow: {GetRuleset.rules: 20, GetRuleset.bypassActors: 100}}
  - {tool: get_repository_access, grow: {ListRepositoryGrants.grants: 50, ListNamespaceGrants.grants: 50}}

  - {tool: commit_files, args: {author: &author {name: Author, email: author@example.com}, files: [{path: web/main.go, content: $code}]}, grow: {$code: 200000}}
  - tool: commit_files
    variant: replacements
    args: {author: *author, files: [{path: main.go, replacements: [{oldText: $firstLine, newText: $words}]}]}
    set: {GetTree.tree.path: main.go, GetTree.tree.sha: $sha, BatchGetContents.results.content.sha: $sha}
    sizes: {BatchGetContents.results.content.content: 400, GetTree.tree.size: 400}
    grow: {BatchGetContents.results.content.content: 200000, GetTree.tree.size: 200000}
  - {tool: get_pull_request_requirements, grow: {GetPullRequestMergeability.blockers: 100}}
  - {tool: list_labels, grow: {ListLabels.labels: 100}}
  - {tool: list_installation_repositories, token: installation, grow: {ListAppInstallationRepositories.repositories: 100}}
  - {tool: list_app_installations, token: app, grow: {ListAppInstallations.installations: 100}}

  - {tool: read_files, args: {paths: [a.go, b.go, c.go, d.go]}, sizes: {BatchGetContents.results: 4}, grow: {BatchGetContents.results.content.content: 50000}}
  - {tool: list_tags, grow: {ListMatchingGitRefs_2.refs: 1000}}
  - {tool: enable_pull_request_auto_merge, with: [autoMerge], grow: {EnablePullRequestAutoMerge.body: 60000}}
  - {tool: disable_pull_request_auto_merge, grow: {DisablePullRequestAutoMerge.body: 60000}}
  - {tool: add_pull_request_labels, grow: {AddPullRequestLabels.labels: 100}}
  - {tool: remove_pull_request_label, grow: {RemovePullRequestLabel.labels: 100}}
  - {tool: rerun_checks, args: {checkRunId: cr_1}, with: [rerequestedAt], grow: {RerequestCheckRun.output.text: 60000}}
  - {tool: list_check_run_annotations, grow: {ListCheckRunAnnotations.annotations: 100}}
  - tool: post_check_run
    token: installation
    args:
      checkSuite: {key: ci, name: CI, externalId: suite-1}
      checkRun: {key: test, name: Test, externalId: run-1, status: completed, conclusion: success, externalUpdatedAt: "2026-10-01T08:00:00Z", text: $markdown}
    grow: {$markdown: 60000, PostCheckRun.checkRun.output.text: 60000}
  - tool: create_ruleset
    args: {rulesetName: $words, kind: merge_branch, enforcement: active, rules: [{ruleType: pull_request, parameters: {requiredApprovingReviewCount: 1}}]}
    grow: {CreateRuleset.rules: 20, CreateRuleset.bypassActors: 100}
  - tool: update_ruleset
    args: {enforcement: evaluate}
    set: {GetRuleset.enforcement: evaluate, UpdateRuleset.enforcement: evaluate}
    grow: {GetRuleset.rules: 20, GetRuleset.bypassActors: 100, UpdateRuleset.rules: 20, UpdateRuleset.bypassActors: 100}
