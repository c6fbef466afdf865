# The 36 tools of Cursor's hosted Origin MCP server, in listing order.
# Names, parameters, flags, scopes, limits and result fields are those of its tool reference
# (https://cursor.com/docs/api/origin/mcp/tools, 2026-10-26). A call that works there works here.
#
# access   read | write | destructive. Only `read` tools are on the read-only endpoint.
# confirm  sets _meta["cursor/requiresConfirmation"]; openWorld sets openWorldHint.
# params   `!` marks a required one; `a|b` lists the allowed values; `x.y` is a member of object x.
#          The reference says "number" where this file says integer.
# paged    adds pageSize (integer, default 30, at most 100) and pageToken (string) to the parameters
#          and nextPageToken, absent on the last page, to the result.
# returns  the result's fields, `list[].field` for the members of a list; a map gives them per view.
# rules    what the reference promises.
# via, ours  not from the reference: the REST operations that serve the tool, and this project's
#          decision where the reference is silent or the public API lacks something.
#
# The hosted server also takes, without listing them: `repo` for `name`; `pull_number` for `number`;
# "owner/name" in `name`, `repo` or `full_name`; `ref` for `sha`; and enum values in any letter case.

- name: get_repository
  access: read
  scopes: [repository:metadata:read]
  params: {owner: string!, name: string!}
  returns: [id, owner, name, fullName, defaultBranch, cloneUrl, mirror, visibility, allowMergeCommit, allowSquashMerge, deleteBranchOnMerge]
  via: [GetRepo]
  ours: "`owner` in a result is the slug, so that it can be passed back."

- name: list_repositories
  access: read
  scopes: [namespace:repositories:read]
  paged: true
  params: {owner: string!, filter: string}
  returns: [repositories]
  rules: "`filter` is a substring of the name, in any letter case."
  via: [ListRepos]

- name: list_namespaces
  access: read
  scopes: [namespace:repositories:read]
  paged: true
  params: {}
  returns: [namespaces, "namespaces[].slug", "namespaces[].viewerCanCreateRepositories"]
  rules: In slug order. Each slug is a valid `owner`.
  via: [ListNamespaces]

- name: create_repository
  access: write
  confirm: true
  scopes: [namespace:repositories:create]
  params: {owner: string, name: string!, defaultBranch: string}
  returns: [id, owner, name, fullName, defaultBranch, cloneUrl, visibility, allowMergeCommit, allowSquashMerge, deleteBranchOnMerge]
  rules: No `owner` means the caller's personal namespace. `defaultBranch` defaults to main. A taken name is a conflict.
  via: [CreateRepo, ListNamespaces]
  ours: >-
    The public API cannot claim a personal namespace. Without `owner`, use the one personal namespace in which
    the caller may create repositories; with none or several, fail with a validation_error that names the choices.

- name: get_file_contents
  access: read
  scopes: [repository:contents:read]
  params: {owner: string!, name: string!, path: string!, ref: string, startLine: integer, endLine: integer}
  returns: [type, name, path, sha, size, content, encoding, truncated, entries]
  rules: >-
    `content` stops at 256 KiB, and a line range covers at most 500 lines. A directory has type `dir` and, in place
    of content, at most 1000 `entries` (name, path, type, sha, and size for files).
  via: [GetContents, GetTree, GetBlob]
  ours: >-
    Text comes decoded and exact, with encoding `utf-8`, cut only between characters; other bytes come as `base64`.
    Lines count from 1 and `endLine` is inclusive. Any cut sets `truncated`. Add `totalLines`, and `nextStartLine`
    after a cut. GetContents refuses files over 1 MiB, so read those, up to GetBlob's 4 MiB, by their blob SHA. The
    reference also names a `files` field (at most 1) without saying what it holds; leave it out.

- name: get_git_tree
  access: read
  scopes: [repository:contents:read]
  params: {owner: string!, name: string!, sha: string, recursive: boolean}
  returns: [sha, truncated, entries, "entries[].path", "entries[].mode", "entries[].type", "entries[].sha", "entries[].size"]
  rules: "`sha` is a tree, commit, branch, tag or HEAD (the default). At most 1000 entries, then `truncated`."
  via: [GetTree]

- name: grep_contents
  access: read
  scopes: [repository:contents:read]
  params: {owner: string!, name: string!, query: string!, ref: string, literal: boolean, caseInsensitive: boolean,
    wholeWord: boolean, contextBefore: integer, contextAfter: integer, filterPath: string, includes: "string[]",
    excludes: "string[]", maxResults: integer}
  returns: [limitHit, matches, "matches[].path", "matches[].lineNumber", "matches[].line", "matches[].kind", "matches[].submatches"]
  rules: >-
    `query` is a case-sensitive regular expression unless `literal`. For a regular expression `caseInsensitive`
    puts (?i) in front, which counts toward the limit; `wholeWord` acts only with `literal`. `query` (not empty),
    `filterPath`, `includes` and `excludes` hold at most 4 KiB of UTF-8; the two lists at most 20 items. Context is
    clamped to 10 lines, `maxResults` to 1000 (also for 0). `excludes` beat `includes`. No paging.
  via: [GrepContents]

- name: list_branches
  access: read
  scopes: [repository:contents:read]
  paged: true
  params: {owner: string!, name: string!, prefix: string}
  returns: [branches, "branches[].name", "branches[].sha"]
  rules: "`prefix` is case-sensitive and filters each page after paging, so a page can be empty and still have a token."
  via: [ListBranches]

- name: list_commits
  access: read
  scopes: [repository:contents:read]
  paged: true
  params: {owner: string!, name: string!, ref: string, authorEmails: "string[]", committerEmails: "string[]",
    since: string, until: string, path: string}
  returns: [commits, "commits[].sha", "commits[].message", "commits[].author", "commits[].committer", "commits[].parents", "commits[].tree"]
  rules: >-
    Every filter given must match. Emails (100 a list) match whole, in any case. `since`, `until` are inclusive RFC 3339
    bounds on committer time. `path` acts as `git log --full-history -- path` (a directory matches its descendants;
    surrounding space and empty or `.` segments are ignored; `..` is refused). A filtered page may be short. The
    token remembers the filters.
  via: [ListCommits]
  ours: ListCommits gained `path` after the 2026-10-14 spec, so the overlay adds it.

- name: commit_read
  access: read
  scopes: [repository:contents:read]
  paged: true
  params: {owner: string!, name: string!, sha: string!, view: metadata|files|patch, startLine: integer, endLine: integer}
  returns:
    metadata: [sha, message, author, committer, stats, parents]
    files: [files, "files[].path", "files[].status", "files[].additions", "files[].deletions", "files[].changes", "files[].previousFilename"]
    patch: [patch, truncated]
  rules: "`view` defaults to metadata. A long patch comes in chunks; a line range covers at most 500 lines."
  via: [GetCommit, ListCommitFiles]

- name: compare_commits
  access: read
  scopes: [repository:contents:read]
  paged: true
  params: {owner: string!, name: string!, base: string!, head: string!, view: summary|files}
  returns:
    summary: [mergeBase, aheadBy, behindBy, status]
    files: [files, "files[].path", "files[].status", "files[].additions", "files[].deletions", "files[].changes", "files[].previousFilename", "files[].patch"]
  rules: Compares from the merge base. `view` defaults to summary, but to files when a `pageToken` is given.
  via: [CompareCommits, ListComparisonFiles, GetGitRef]
  ours: The REST path takes no ref with a slash, so resolve such a ref (`feature/x`) to its SHA first.

- name: sync_mirror
  access: destructive
  confirm: true
  openWorld: true
  scopes: [repository:mirror:sync]
  params: {owner: string!, name: string!, ref: string!, sha: string}
  returns: [status]
  rules: "`ref` is a full ref. Waits for it, or for `sha`. `status` is completed or pending."
  via: [SyncMirror]
  ours: Origin may block for 2 minutes; reaching our own deadline while it waits is `pending`, not a failure.

- name: list_pull_requests
  access: read
  scopes: [repository:pull_requests:read]
  paged: true
  params: {owner: string!, name: string!, state: open|closed|merged|all, head: string, author: string, base: string,
    stackId: string, mergeCommitShas: "string[]", mergedSince: string, mergedUntil: string, direction: desc|asc,
    sortBy: created|updated}
  returns: [pullRequests, "pullRequests[].number", "pullRequests[].title", "pullRequests[].state", "pullRequests[].draft",
    "pullRequests[].merged", "pullRequests[].author", "pullRequests[].head", "pullRequests[].base", "pullRequests[].createdAt",
    "pullRequests[].updatedAt", "pullRequests[].closedAt", "pullRequests[].mergedAt", "pullRequests[].stack"]
  rules: >-
    Defaults: open, created, desc. Items are summaries without body or diff stats; `stack` (id, parent) is there
    when stacked. `mergeCommitShas` (at most 100) and the inclusive `mergedSince`/`mergedUntil` match merged pull
    requests only. Every page needs the same filters.
  via: [ListPullRequests]
  ours: >-
    The three merge filters came after the 2026-10-14 spec, so the overlay adds them. With one of them and no `state`,
    the state is merged. Add `mergeCommitSha` to merged items.

- name: search_pull_requests
  access: read
  scopes: [repository:pull_requests:read, repository:pull_requests:reviews:read]
  paged: true
  params: {query: string!, owner: string, name: string}
  returns: [pullRequests, totalCount, totalCountIsLowerBound]
  rules: >-
    `query` is GitHub's pull request search syntax, 1 to 1024 characters, over one namespace. `owner` and `name`
    choose the repository when the query does not. Items are list_pull_requests summaries plus their repository,
    without `stack.parent`. The index lags writes. A query with no namespace or repository is refused.
  via: [SearchPullRequests]
  ours: The REST item has no repository field; take it from `webUrl`.

- name: pull_request_read
  access: read
  scopes: [repository:pull_requests:read, repository:pull_requests:reviews:read]
  paged: true
  params: {owner: string!, name: string!, number: integer!, view: summary|files|commits|reviews|comments|stack|threads,
    startLine: integer, endLine: integer, threadIds: "string[]"}
  returns:
    summary: [number, title, state, draft, merged, author, base, head, createdAt, updatedAt, closedAt, mergedAt, body,
      additions, deletions, changedFiles, stack, labels, requestedReviewers]
    files: [files, "files[].path", "files[].status", "files[].additions", "files[].deletions", "files[].changes", "files[].patch", "files[].truncated"]
    commits: [commits]
    reviews: [reviews, "reviews[].id", "reviews[].body", "reviews[].verdict", "reviews[].author", "reviews[].submittedAt"]
    comments: [comments, "comments[].id", "comments[].body", "comments[].threadId", "comments[].author", "comments[].createdAt", "comments[].updatedAt", "comments[].url"]
    stack: [parent, children, mergePrefix, convergence]
    threads: [threads]
  rules: >-
    `view` defaults to summary. The threads view needs `threadIds` (at most 20) and pages the comments of those
    threads. Comments and threads carry `url`, their link on cursor.com. Long patches come in chunks; a line range
    covers at most 500 lines. The hosted server lists the stack view but does not serve it yet.
  via: [GetPullRequest, ListPullRequestRequestedReviewers, ListPullRequestFiles, ListPullRequestCommits,
    ListPullRequestReviews, ListPullRequestComments, ListPullRequests]
  ours: >-
    Add `path`, which picks one file's patch, here and in commit_read and compare_commits.
    Serve the stack view, from the stack's members, without `convergence`, which the reference does not define.
    `head` and `base` hold `ref` and `sha` everywhere, since a merge needs the head SHA. Comments also give their
    thread's path, lines and whether it is resolved; dismissed reviews say so. A thread's `url` is its first comment's.

- name: get_pull_request_attachment
  access: read
  scopes: [repository:pull_requests:read, repository:pull_requests:reviews:read]
  params: {owner: string!, name: string!, number: integer!, url: string!}
  returns: [url, kind, delivery, contentType, byteLength, fetchUrl, expiresAt, reason]
  rules: >-
    `url` (1 to 2048 characters) must have the shape of a Cursor upload and occur in that pull request's
    description, reviews or comments; nothing else is ever fetched. `kind` is image, video or file. An image of up to
    3 MiB comes as an image content block with delivery `inline`. Anything else has delivery `url`, with `fetchUrl`,
    `expiresAt` if it is signed, and a `reason`: video, too_large or not_an_image.
  via: [GetPullRequest, ListPullRequestReviews, ListPullRequestComments]
  ours: >-
    No REST operation serves attachments, so fetch the URL itself, from `--attachment-hosts` (default cursor.com) only,
    redirects included. The caller's token goes to no host but the API's. cursor.com's own upload URLs want a signed-in
    browser: then fail as forbidden, say why, and give the link for a person to open.

- name: create_pull_request
  access: write
  scopes: [repository:pull_requests:write]
  params: {owner: string!, name: string!, title: string!, head: string!, base: string, body: string, draft: boolean, parentPullNumber: integer}
  returns: [number, title, state, draft, head, base, stackParent, needsRestack]
  rules: >-
    `base` is needed without `parentPullNumber`; with it the base is the parent's head branch, and any other is
    refused. The head must share with the parent's branch a commit beyond the parent's own base, or the call is
    refused with the rebase to run. A head that has fallen behind the parent is accepted, with `needsRestack`.
    `stackParent` is the parent's number.
  via: [CreatePullRequest, GetPullRequest, CompareCommits]

- name: update_pull_request
  access: write
  scopes: [repository:pull_requests:write]
  params: {owner: string!, name: string!, number: integer!, title: string, body: string, state: open|closed, draft: boolean}
  returns: [number, title, body, state, draft]
  rules: >-
    What is left out stays, except that `state: open` also publishes a draft unless `draft` is true, and either value
    of `draft` reopens; `state: closed` ignores `draft`. An empty `body` clears the description. One upstream call,
    which is not atomic: after an error some fields may have been applied.
  via: [UpdatePullRequest]

- name: update_pull_request_base
  access: write
  confirm: true
  scopes: [repository:pull_requests:write]
  params: {owner: string!, name: string!, number: integer!, base: string, parentPullNumber: integer}
  returns: [number, base, head, stackParent, needsRestack]
  rules: >-
    Takes one of `base` and `parentPullNumber`. A parent sets base and stack parent in one update. A `base` that is
    an open pull request's head stacks on it; any other unstacks. Stacking has create_pull_request's ancestry rule.
    No commit is ever rebased.
  via: [UpdatePullRequest, GetPullRequest, ListPullRequests, CompareCommits]

- name: merge_pull_request
  access: destructive
  confirm: true
  scopes: [repository:contents:write]
  params: {owner: string!, name: string!, number: integer!, expectedHeadSha: string!, mergeMethod: merge|squash}
  returns: [mergeCommitSha, mergedPrefix, skippedDescendants]
  rules: >-
    `expectedHeadSha` may not be empty. In a stack, everything from the root to this one lands in one commit, or
    nothing does. `mergedPrefix` (at most 200) lists what landed; it and `mergeCommitSha` are empty when a merge
    queue took the pull request. `skippedDescendants` is always empty for now.
  via: [MergePullRequest]

- name: create_pull_request_review
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, event: COMMENT|APPROVE|REQUEST_CHANGES!, body: string}
  returns: [id, state, body]
  rules: The hosted tool takes no inline comments.
  via: [CreatePullRequestReview]
  ours: Add optional `comments` (at most 50), published with the review, all or none.

- name: update_pull_request_review
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, reviewId: string!, body: string!}
  returns: [id, state, body]
  via: [UpdatePullRequestReview]

- name: dismiss_pull_request_review
  access: destructive
  confirm: true
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, reviewId: string!, message: string!}
  returns: [id, state, dismissal]
  via: [DismissPullRequestReview]

- name: create_pull_request_comment
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, body: string!}
  returns: [id, body]
  via: [CreatePullRequestComment]

- name: create_pull_request_inline_comment
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, body: string!, anchor: object!, anchor.kind: file|line|range!,
    anchor.path: string!, anchor.side: left|right, anchor.startLine: integer, anchor.endLine: integer, versionNumber: integer}
  returns: [threadId, id, path, line, body]
  rules: >-
    `line` and `range` need `side` and `startLine` (from 1); `range` alone needs `endLine` (inclusive, at most 500
    lines in all); `file` has none of the three. No `versionNumber`, or 0, means the latest version.
  via: [CreatePullRequestComment]

- name: reply_pull_request_review_thread
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, threadId: string!, body: string!}
  returns: [id, threadId, body, createdAt, updatedAt]
  rules: "`threadId` may not be empty."
  via: [CreatePullRequestComment]

- name: update_pull_request_review_thread
  access: write
  confirm: true
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, threadId: string!, resolved: boolean!}
  returns: [threadId, resolved]
  rules: "`threadId` may not be empty."
  via: [UpdatePullRequestThread]

- name: update_pull_request_comment
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, commentId: string!, body: string!}
  returns: [id, body, threadId, createdAt, updatedAt]
  via: [UpdatePullRequestComment]

- name: update_pull_request_labels
  access: write
  scopes: [repository:pull_requests:write]
  params: {owner: string!, name: string!, number: integer!, labels: "string[]!"}
  returns: [labels]
  rules: Replaces the whole set (at most 100); an empty list clears it. Names must exist, in exactly that case; none is created.
  via: [SetPullRequestLabels]

- name: create_label
  access: write
  scopes: [repository:labels:write]
  params: {owner: string!, name: string!, label: string!, color: string, description: string}
  returns: [name, color, description]
  rules: >-
    `label` is 1 to 50 characters after trimming. `color` is six hex digits, with or without `#`, and defaults to
    ededed. `description` holds at most 255 characters. A taken name is a conflict.
  via: [CreateLabel]

- name: request_pull_request_reviewers
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, users: "string[]", groups: "string[]"}
  returns: [users, groups]
  rules: At most 100 each. Users by `user_` id or email, groups by `grp_` id or slug. No service accounts.
  via: [RequestPullRequestReviewers]

- name: remove_pull_request_reviewers
  access: write
  scopes: [repository:pull_requests:reviews:write]
  params: {owner: string!, name: string!, number: integer!, users: "string[]", groups: "string[]"}
  returns: [status]
  rules: At most 100 each. `status` is completed.
  via: [RemovePullRequestRequestedReviewers]

- name: checks_read
  access: read
  scopes: [repository:checks:read, repository:pull_requests:read]
  paged: true
  params: {owner: string!, name: string!, target: object!, target.type: pull_request|commit|suite|run!,
    target.number: integer, target.sha: string, target.checkSuiteId: string, target.checkRunId: string}
  returns: [rollupStatus, failing, suites, runs]
  rules: >-
    A top-level `ref`, `sha` or pull request `number` is accepted in place of `target`. The rollup covers the runs
    on this page and is left out when there is a next page. It fetches no provider's logs.
  via: [GetPullRequest, GetCommit, ListCheckRunsForCommit, ListCheckSuitesForCommit, GetCheckSuite, ListCheckRunsForSuite, GetCheckRun]
  ours: >-
    Declare the three shortcuts in the schema and make `target` optional. `rollupStatus` is failure, pending,
    success, or none when there are no runs. Give it only when one page holds every run: a last page of passing
    runs must not read as success. `failing`, on every page, lists that page's failed runs with name and link.
    For a pull request, leave out runs made against another base.

- name: list_rulesets
  access: read
  scopes: [repository:rulesets:read]
  params: {owner: string!, name: string!}
  returns: [truncated, rulesets, "rulesets[].id", "rulesets[].name", "rulesets[].kind", "rulesets[].enforcement",
    "rulesets[].includedRefNames", "rulesets[].excludedRefNames", "rulesets[].ruleTypes", "rulesets[].bypassActorCount"]
  rules: At most 100 rulesets, then `truncated`.
  via: [ListRulesets]

- name: get_ruleset
  access: read
  scopes: [repository:rulesets:read]
  params: {owner: string!, name: string!, rulesetId: string!}
  returns: [id, name, description, kind, enforcement, includedRefNames, excludedRefNames, rules, "rules[].ruleType",
    "rules[].parameters", bypassActors, "bypassActors[].kind", "bypassActors[].id", "bypassActors[].bypassMode"]
  rules: A bypass actor's `kind` is user, group or app.
  via: [GetRuleset]

- name: get_repository_access
  access: read
  scopes: [repository:settings:read]
  params: {owner: string!, name: string!}
  returns: [teamAdmins, teamMembers, truncated, grants, "grants[].kind", "grants[].id", "grants[].display",
    "grants[].namespacePolicy", "grants[].repoPolicy", "grants[].effectivePolicy"]
  rules: >-
    `teamAdmins` and `teamMembers` are the team's floor. `grants` (at most 100, then `truncated`) has one row for each
    user or group: the inherited policy, the repository's own, and the broader of the two. A layer with no grant is left out.
  via: [ListRepositoryGrants, ListNamespaceGrants]
  ours: >-
    The inherited layer needs namespace:settings:read. If that is refused, return the repository's layer, say that
    the other could not be read, and claim no effective policy. Where an inherited grant does
    not reach this repository, it does not count toward the effective policy.
