# yaml-language-server: $schema=generated/tools.schema.json
#
# Every tool that the server offers. Run `go generate` after an edit.
# docs/adding-a-tool.md is the guide, and docs/manifest.md describes each key.

rename: {ownerSlug: owner, repoName: name, pullNumber: number}

aliases: {repo: name, full_name: name, repository: name, pull_number: number, ref: sha, sha: ref, branch: ref, path: filterPath, pattern: query, query: pattern}

repository:
  owner: [ownerSlug, namespaceSlug]
  name: [repoName]

params:
  - number: {min: 1, description: ""}
  - pageSize: {min: 0, max: 100, clamp: true, description: Default 30.}
  - pageToken: {description: ""}

toolsets:
  git: Look at images, list tags and delete branches.
  pull_requests: Auto-merge, single labels, reactions and deleting comments.
  labels: Change and delete a repository's labels.
  checks: Rerun checks, read their annotations and post runs.
  admin: Repository settings, rulesets, access and the rate limit.

safe: [GrepContents, BatchGetContents]

barred:
  CreateInstallationAccessToken: it returns a credential
  CreateInstallationUserToken: it returns a credential

shapes:
  actor:
    - kind: {which: [user, app, serviceAccount]}
    - id: {from: [user.id, app.id, serviceAccount.id]}
    - displayName: {from: [user.displayName, app.displayName, serviceAccount.displayName]}
    - email: user.email
  user: [id, displayName, email]

  repository:
    - id
    - owner: owner.slug
    - name
    - fullName
    - defaultBranch
    - cloneUrl
    - mirror: [source, sourceId, status]
    - visibility
    - allowMergeCommit
    - allowSquashMerge
    - deleteBranchOnMerge
  repositories:
    - repositories: {shape: repository, onlyAllowed: fullName}
  namespace: [slug: namespace.slug, type: namespace.type, viewerCanCreateRepositories]
  namespaces:
    - namespaces: {shape: namespace, onlyAllowed: slug}

  signature: [name, email, date]
  commit:
    - sha
    - message: {from: commit.message, write: always}
    - author: {from: commit.author, shape: signature}
    - committer: {from: commit.committer, shape: signature}
    - parents: parents.sha
    - tree: commit.tree.sha
  commits: [commits: {shape: commit}]
  treeEntry: [path, mode, type, sha, size: {write: asSent}]
  directoryEntry: [name, path, type, sha, size: {write: asSent}]

  # Where a cut text goes on.
  continuation:
    - totalLines: {type: integer, write: asSent}
    - nextStartLine: {type: integer, write: nonEmpty}
    - nextStartByte: {type: integer, write: nonEmpty}
  contents: [type, name, path, sha, size: {write: asSent}, content: {write: asSent}, encoding, entries: {shape: directoryEntry}]
  listedEntry:
    - name: {type: string, write: always}
    - path: {type: string, write: always}
    - type: {type: string}
    - sha: {type: string}
    - size: {type: integer, write: asSent}
    - executable: {type: boolean, write: nonEmpty}
  shownContents:
    - ...listedEntry
    - target: {type: string}
    - content: {type: string, write: asSent}
    - encoding: {type: string}
    - truncated: {type: boolean}
    - ...continuation
    - nextPageToken: {type: string}
    - entries: {type: "object[]", shape: listedEntry, write: asSent}
    - note: {type: string}
  matchedLine:
    - path
    - lineNumber
    - line: {write: always}
    - kind
    - submatches: [start, end]
    - truncated: {type: boolean, write: nonEmpty}
    - startByte: {type: integer, write: nonEmpty}

  changedFile: [path: filename, status, additions, deletions, changes, previousFilename]
  patchedFile:
    - ...changedFile
    - patch: {write: asSent}
    - truncated: {type: boolean, write: asSent}
    - ...continuation
  patchedFiles:
    - files: {shape: patchedFile}
    - note: {type: string}
  distance: [status, aheadBy, behindBy, mergeBase: mergeBaseCommit.sha, baseSha: baseCommit.sha, headSha: headCommit.sha]
  diff:
    - headSha: {type: string}
    - versionNumber: {type: integer, write: nonEmpty}
    - diff: {type: string, write: always}
    - note: {type: string}
    - nextPageToken: {type: string}

  branchTip: [ref: {trimPrefix: refs/heads/}, sha]
  branches:
    - head: {shape: branchTip, write: always}
    - base: {shape: branchTip, write: always}
  pullRequest:
    - number
    - title
    - state
    - draft
    - merged
    - author: {shape: actor}
    - ...branches
    - createdAt
    - updatedAt
    - closedAt
    - mergedAt
    - mergeCommitSha
  stackPlace: [id, parent: {from: parentPullRequest.number, write: nonEmpty}]
  pullRequestSummary:
    - ...pullRequest
    - stack: {shape: stackPlace}
  searchHit:
    - ...pullRequest
    - stack: [id]
    - url: webUrl
    - conflicted: {from: version.potentialMergeCommit.state, equals: merge_conflict, write: nonEmpty}
    - repository: {type: object, shape: [owner: {type: string}, name: {type: string}, fullName: {type: string}]}
  searchHits: [pullRequests: {shape: searchHit}, totalCount, totalCountIsLowerBound]
  inboxItem:
    - repository: {type: string}
    - number: {type: integer}
    - title: {type: string}
    - author: {type: string}
    - updatedAt: {type: string}
    - mergeable: {type: boolean, write: asSent}
    - blockers: {type: "string[]", write: nonEmpty}
  version: [number, headSha, baseSha]
  autoMerge: [mergeMethod, enabledBy: {shape: actor}, enabledAt]
  reviewers:
    - users: {from: reviewers.user, shape: user}
    - groups: reviewers.group.id
    - serviceAccounts: {from: reviewers.serviceAccount.id, write: nonEmpty}
  pullRequestDetails:
    - ...pullRequestSummary
    - body: {write: always}
    - additions
    - deletions
    - changedFiles
    - labels: labels.name
    - versionNumber: version.number
    - autoMerge: {shape: autoMerge}
    - url: webUrl
    - requestedReviewers: {type: object, shape: reviewers}
    - note: {type: string}
  stacking:
    - ...branches
    - stackParent: {from: stack.parentPullRequest.number, write: nonEmpty}
    - needsRestack: {type: boolean}
    - note: {type: string}
  newBase: [number, ...stacking]

  dismissal: [message, dismissedBy: {shape: actor}, dismissedAt]
  review:
    - id
    - verdict
    - body: {write: always}
    - author: {shape: actor}
    - submittedAt
    - versionNumber: {from: pullRequestVersion.number, write: nonEmpty}
    - dismissed: {present: dismissal, write: nonEmpty}
    - dismissal: {shape: dismissal}
  reviews: [reviews: {shape: review}]
  submittedReview:
    - id
    - state: verdict
    - body: {write: always}
    - versionNumber: {from: pullRequestVersion.number, write: nonEmpty}
    - headSha: pullRequestVersion.headSha

  # What has become of a thread's lines, and what they were.
  placement:
    - outdated: {type: boolean, write: asSent}
    - currentStartLine: {type: integer, write: nonEmpty}
    - code: {type: string}
  comment:
    - id
    - threadId: thread.id
    - body: {write: always}
    - author: {shape: actor}
    - path: thread.path
    - side: thread.side
    - startLine: {from: thread.startLine, write: nonEmpty}
    - endLine: {from: thread.endLine, write: nonEmpty}
    - versionNumber: {from: thread.version.number, write: nonEmpty}
    # A part of a reply is decoded into one shape only, so what just a hook needs of it stands here too.
    - headSha: {from: thread.version.headSha, write: never}
    - baseSha: {from: thread.version.baseSha, write: never}
    - ...placement
    - resolved: {present: thread.resolvedAt}
    - reactions: {from: reactions.emoji, write: nonEmpty}
    - createdAt
    - updatedAt
    - url: {type: string}
  comments:
    - comments: {shape: comment}
    # The repository as Origin spells it, for links.
    - owner: pullRequest.repository.owner.slug
    - name: pullRequest.repository.name
  postedComment: [id, threadId: thread.id, body: {write: always}, createdAt, updatedAt]
  anchoredComment:
    - threadId: thread.id
    - id
    - path: thread.path
    - line: {from: thread.startLine, write: nonEmpty}
    - endLine: {from: thread.endLine, write: nonEmpty}
    - body: {write: always}
    - versionNumber: {from: thread.version.number, write: nonEmpty}
    - headSha: thread.version.headSha
  threadComment:
    - id: {type: string}
    - body: {type: string, write: always}
    - author: {type: object, shape: actor}
    - createdAt: {type: string}
    - updatedAt: {type: string}
    - url: {type: string}
  thread:
    - id: {type: string}
    - path: {type: string}
    - side: {type: string}
    - startLine: {type: integer, write: nonEmpty}
    - endLine: {type: integer, write: nonEmpty}
    - versionNumber: {type: integer, write: nonEmpty}
    - ...placement
    - resolved: {type: boolean}
    - url: {type: string}
    - comments: {type: "object[]", shape: threadComment}
    - omittedComments: {type: integer, write: nonEmpty}
  unreadablePart: [part: {type: string}, reason: {type: string}]

  label: [name, color, description: {write: always}]
  labelNames: [labels: labels.name]

  checkSuite:
    - id
    - name
    - detailsUrl
    - actorKind: {which: [actor.user, actor.app, actor.serviceAccount], map: {actor.user: user, actor.app: app, actor.serviceAccount: service_account}}
    - actorId: {from: [actor.user.id, actor.app.id, actor.serviceAccount.id]}
    - groupKey: key
    - sha: {write: never}
    - baseSha
  checkRun:
    - id
    - name
    - status
    - conclusion
    - title: output.title
    - detailsUrl
    - checkSuiteId: checkSuite.id
    - runKey: key
    - sha: {write: never}
    - startedAt
    - completedAt
    - isRerequestable: {write: nonEmpty}
    - baseSha
    - summary: output.summary
    - text: output.text
  checkRuns: [runs: {from: checkRuns, shape: checkRun}]
  rerun: [id: {type: string}, name: {type: string}, reason: {type: string}]
  annotation:
    - level: annotationLevel
    - title
    - message
    - path: location.path
    - startLine: {from: location.startLine, write: nonEmpty}
    - endLine: {from: location.endLine, write: nonEmpty}
    - rawDetails
  annotations: [annotations: {shape: annotation}]
  failingRun:
    - id: {type: string}
    - name: {type: string}
    - conclusion: {type: string}
    - detailsUrl: {type: string}
    - title: {type: string}
    - summary: {type: string}
    - text: {type: string}
    - annotations: {type: "object[]", shape: annotation, write: nonEmpty}
    - moreAnnotations: {type: boolean, write: nonEmpty}
  checksSummary:
    - rollupStatus: {type: string}
    - headSha: {type: string}
    - failing: {type: "object[]", shape: failingRun}

  blocker:
    - kind
    - number: {from: pullRequest.number, write: nonEmpty}
    - message
    - fix:
        from: kind
        map:
          draft: Publish it with update_pull_request, draft false.
          closed: Reopen it with update_pull_request, state open.
          merged: Nothing; it is merged already.
          merge_conflict: Clear any needs_restack first, which may be the cause. Otherwise merge the base in with update_pull_request_branch, which shows the conflicts and takes their resolutions.
          required_checks: Wait for pending checks with checks_read. Fix what fails and commit, or use rerun_checks.
          required_approvals: Get approvals with request_pull_request_reviewers.
          codeowner_approval: Ask the code owners to approve, with request_pull_request_reviewers.
          behind_base: Bring the base in with update_pull_request_branch, or use rebase_pull_request.
          needs_restack: If the parent has moved or was squashed, use rebase_pull_request. If the base is the head of a pull request that is not its parent, use update_pull_request_base, with that one as the parent or, once it is merged, with its base.
          restack_pending: Wait for Origin to finish restacking, then ask again.
          conflict_check_pending: Wait for Origin's conflict check, then ask again.
          invalid_stack: Repair the stack's parents with update_pull_request_base.
          ruleset_error: Have an administrator correct the ruleset; list_rulesets shows them.
          rule_failure: If a review requests changes, its author must approve, or use dismiss_pull_request_review. Otherwise meet the rule that the message names.
        otherwise: Do as the message says.
    - checksState: requiredChecks.state
    - checks: {from: requiredChecks.checks, shape: [name, checkRunId: checkRun.id], write: nonEmpty}
    - requiredCount: {from: requiredApprovals.requiredCount, write: nonEmpty}
    - approvedCount: {from: requiredApprovals.approvedCount, write: asSent}
    - codeowners: {from: codeownerApproval.requirements, shape: [owners, paths], write: nonEmpty}
    - conflictedPaths: {from: mergeConflict.conflictedPaths, write: nonEmpty}
    - conflictedPathsTruncated: {from: mergeConflict.truncated, write: nonEmpty}
    - reason: stackShape.reason
  requirements:
    - mergeable: {from: verdict, equals: mergeable}
    - headSha
    - baseRef: {trimPrefix: refs/heads/}
    - mergePrefix: evaluatedPullRequests.number
    - blockers: {shape: blocker}

  ruleset:
    - id
    - name
    - description: {write: always}
    - kind
    - enforcement
    - includedRefNames
    - excludedRefNames
    - rules: [ruleType, parameters]
    - bypassActors:
        - kind: {which: [user, group, team, app, originRole], map: {team: group}}
        - id: {from: [user.id, group.id, team.groupPublicId, app.id, originRole.role]}
        - bypassMode
  grant:
    - kind: {which: [user, group, teamGroup]}
    - id: {from: [user.id, group.id, teamGroup.kind]}
    - displayName: user.displayName
    - email: user.email
    - permission:
        map:
          PERMISSION_READ: read
          PERMISSION_CONTRIBUTOR: contributor
          PERMISSION_WRITE: write
          PERMISSION_ADMIN: admin
          PERMISSION_CUSTOM: custom
  grants: [grants: {shape: grant}]
  access:
    - kind: {type: string}
    - id: {type: string}
    - display: {type: string}
    - namespacePolicy: {type: string}
    - repoPolicy: {type: string}
    - effectivePolicy: {type: string}
  rateLimit:
    - limit: resources.core.limit
    - remaining: resources.core.remaining
    - used: resources.core.used
    - reset: resources.core.reset

  commitLine: [sha: {type: string}, subject: {type: string}]
  signedLine:
    - sha: {type: string}
    - author: {type: string}
    - date: {type: string}
    - subject: {type: string}
  branchMove: [branch: {type: string}, sha: {type: string}, previousHeadSha: {type: string}]
  conflictHunk: [startLine: {type: integer}, content: {type: string}]
  conflict:
    - path: {type: string}
    - id: {type: string}
    - note: {type: string}
    - hunks: {type: "object[]", shape: conflictHunk, write: nonEmpty}
  branchUpdate:
    - status: {type: string}
    - ...branchMove
    - restacked: {type: "object[]", shape: branchMove, write: nonEmpty}
    - skipped: {type: "object[]", shape: commitLine, write: nonEmpty}
    - stoppedAt: {type: object, shape: commitLine}
    - ours: {type: string}
    - theirs: {type: string}
    - note: {type: string}
    - conflicts: {type: "object[]", shape: conflict, write: nonEmpty}
  blamedRange: [startLine: {type: integer}, endLine: {type: integer}, sha: {type: string}]
  blamedCommit: [...signedLine, path: {type: string}]
  mergedPullRequest:
    - number: {type: integer}
    - title: {type: string}
    - author: {type: string}
    - mergeCommitSha: {type: string}

calls:
  # The server's own.
  checkToken: {operation: GetRateLimit, unscoped: true, result: rateLimit}
  mintToken: {operation: CreateInstallationAccessToken, unscoped: true, params: [], result: [token, expiresAt]}
  mintUserToken: {operation: CreateInstallationUserToken, unscoped: true, params: [userId, scopes], result: [token, expiresAt]}
  getInstallation: {operation: GetAppInstallation, unscoped: true, result: [slug: target.slug, type: target.type, scopes]}
  listInstalled:
    operation: ListAppInstallationRepositories
    unscoped: true
    params: [filter]
    result: [repositories: {shape: [name, fullName], onlyAllowed: fullName}]

  getRepository: {operation: GetRepo, result: [owner: owner.slug, defaultBranch, visibility, isMirror: {present: mirror}]}
  readRepository: {operation: GetRepo, result: repository}
  listNamespaces: {operation: ListNamespaces, unscoped: true, result: namespaces}
  listRepositories: {operation: ListRepos, unscoped: true, params: [], result: repositories}
  getRef: {operation: GetGitRef, result: [sha: object.sha]}
  listCommits: {operation: ListCommits, params: [sha], result: [shas: commits.sha]}
  compare: {operation: CompareCommits, result: distance}
  syncMirror: {operation: SyncMirror, params: [ref, sha, wait: {value: true}], result: [synced]}
  setBase:
    operation: UpdatePullRequest
    params: [base, parent: {to: parentPullRequest.number}, unstack: {to: parentPullRequest.clear}]
    result: newBase
  listPullFiles: {operation: ListPullRequestFiles, result: patchedFiles}
  listComparedFiles: {operation: ListComparisonFiles, result: patchedFiles}
  listCommitFiles: {operation: ListCommitFiles, result: patchedFiles}
  getContents: {operation: GetContents, result: contents}
  listDirectory: {operation: GetContents, result: [sha, entries: {shape: directoryEntry}]}
  getBlob: {operation: GetBlob, result: [content, encoding, size]}
  batchGetContents:
    operation: BatchGetContents
    result: [sha: resolvedCommitSha, results: [path, found, content: {shape: contents}]]
  findLines: {operation: GrepContents, result: [limitHit, matches: {shape: matchedLine}]}
  listHistory: {operation: ListCommits, result: commits}
  matchRefs: {operation: ListMatchingGitRefs_2, result: [names: refs.ref]}
  getThreadOf: {operation: GetPullRequestComment, result: [id: thread.id]}
  getTree: {operation: GetTree, result: [sha, entries: {from: tree, shape: treeEntry}, truncated]}
  getPullRequest: {operation: GetPullRequest, result: pullRequestSummary}
  getVersion: {operation: GetPullRequest, result: [state, ...branches, version: {shape: version, write: always}]}
  findPullRequests: {operation: SearchPullRequests, unscoped: true, params: [query: q, scope: repo], result: searchHits}
  getDetails: {operation: GetPullRequest, result: pullRequestDetails}
  getDescription: {operation: GetPullRequest, result: [body]}
  listPullRequests:
    operation: ListPullRequests
    params: [state, head, stackId, mergeCommitShas]
    result: [pullRequests: {shape: pullRequestSummary}]
  listReviewers: {operation: ListPullRequestRequestedReviewers, result: reviewers}
  listChangedFiles: {operation: ListPullRequestFiles, result: [files: {shape: changedFile}]}
  listReviews: {operation: ListPullRequestReviews, result: reviews}
  listReviewedVersions: {operation: ListPullRequestReviews, result: [versions: {from: reviews, shape: [version: {from: pullRequestVersion, shape: version}]}]}
  postReview: {operation: CreatePullRequestReview, params: [verdict, body, versionNumber, comments], result: submittedReview}
  postAnchoredComment: {operation: CreatePullRequestComment, params: [body, versionNumber, inline, file], result: anchoredComment}
  listComments: {operation: ListPullRequestComments, params: [threadIds], result: comments}
  getRequirements: {operation: GetPullRequestMergeability, params: [], result: requirements}
  listCommitRuns: {operation: ListCheckRunsForCommit, params: [], result: checkRuns}
  listCommitSuites: {operation: ListCheckSuitesForCommit, result: [suites: {from: checkSuites, shape: checkSuite}]}
  getSuite: {operation: GetCheckSuite, result: checkSuite}
  listSuiteRuns: {operation: ListCheckRunsForSuite, result: checkRuns}
  getRun: {operation: GetCheckRun, result: checkRun}
  rerequestRun: {operation: RerequestCheckRun, result: [id, name, status, rerequestedAt]}
  listAnnotations: {operation: ListCheckRunAnnotations, result: annotations}
  getRuleset: {operation: GetRuleset, result: ruleset}
  listGrants: {operation: ListRepositoryGrants, result: grants}
  listNamespaceGrants: {operation: ListNamespaceGrants, unscoped: true, result: grants}
  getObjects: {operation: BatchGetContents, result: [commit: resolvedCommitSha, results: [path, type: content.type, sha: content.sha, data: content.content, encoding: content.encoding]]}
  findMatches: {operation: GrepContents, params: [ref, query, literal, wholeWord, includes, excludes], result: [paths: matches.path, limitHit]}
  getSuggestion:
    operation: GetPullRequestComment
    result: [body, path: thread.path, side: thread.side, startLine: thread.startLine, endLine: thread.endLine, commit: thread.version.headSha]
  createRef: {operation: CreateGitRef, result: [sha: object.sha]}
  deleteRef: {operation: DeleteGitRef}
  createCommit: {operation: CreateCommitFromFiles, params: [targetBranch, expectedHeadSha, message, author, files], result: [sha, treeSha]}

groups:
  resolving: [getRef, listCommits]
  reading: [getContents, listDirectory, getBlob]
  browsing: [reading, getTree]
  linking: [matchRefs, getThreadOf, getPullRequest]
  pushing: [getRepository, git.push]
  listing: [reading, getObjects, getTree]
  drafting: [resolving, listing, findMatches, getSuggestion]
  committing: [drafting, createRef, deleteRef, createCommit]
  comparing: [compare, batchGetContents, reading, resolving]
  pullDiffing: [listComparedFiles, listPullFiles]
  revising: [comparing, listing, listComparedFiles, findLines]
  checking: [listCommitRuns, listAnnotations, getRef]
  versioning: [getVersion, getRef]

tools:
  # The hosted server's 36, in its order.

  - name: get_repository
    description: Get one repository's default branch, clone URL, visibility and merge settings. To find a repository, use list_repositories.
    operation: GetRepo
    readonly: true
    result: repository
    example: {returns: {fullName: acme/web, defaultBranch: main, mirror: null}}

  - name: list_repositories
    description: List the repositories of one owner. list_namespaces gives the owners.
    operation: ListRepos
    readonly: true
    unscoped: true
    hook: true
    mayUse: [readRepository]
    params:
      - filter: {description: "Substring of the name, in any case."}
    result: repositories
    example: {with: {filter: ico}, returns: {repositories: [{name: icons}]}}

  - name: list_namespaces
    description: List the users and teams whose repositories you can read. Each slug is an `owner` for the other tools; start here if you know none.
    operation: ListNamespaces
    scopes: [namespace:repositories:read]
    readonly: true
    unscoped: true
    hook: true
    result: namespaces
    example: {returns: {namespaces: [{slug: acme}, {slug: author}]}}

  - name: create_repository
    description: Create an empty repository; commit_files makes its first commit. A name that is taken is a conflict.
    operation: CreateRepo
    destructive: false
    confirm: true
    hook: true
    mayUse: [listNamespaces]
    params:
      - owner: {required: false, description: "Default: your personal namespace."}
      - name: {repository: name, minLength: 1, description: ""}
      - defaultBranch: {minLength: 1, description: Default main.}
    result: repository
    example: {with: {name: api}, returns: {fullName: acme/api, defaultBranch: main}}

  - name: get_file_contents
    description: >-
      Read a file, or a range of up to 500 lines, or list a directory. Binary content comes as
      base64. If truncated, repeat the call with nextPageToken. For several files use read_files.
    readonly: true
    hook: true
    uses: [getContents]
    mayUse: [browsing]
    params:
      - path: {required: true, description: '"" is the root.'}
      - &ref {ref: {minLength: 1, description: "Branch, tag or SHA. Default: the default branch."}}
      - &startLine {startLine: {type: integer, min: 1}}
      - &endLine {endLine: {type: integer, min: 1, description: Inclusive.}}
      - &startByte {startByte: {type: integer, min: 0, description: A result's nextStartByte.}}
      - lineNumbers: {type: boolean}
      - pageToken: {type: string}
    result: shownContents
    example: {with: {path: src/cart.js, startLine: 5, endLine: 5}, returns: {content: "export function total(items) {\n"}}

  - name: get_git_tree
    description: List a git tree's entries with modes and SHAs, at most 1000. For paths alone, find_files is far smaller.
    operation: GetTree
    readonly: true
    hook: true
    mayUse: [resolving]
    params:
      - sha: {default: HEAD, description: "Tree, commit, branch or tag."}
      - recursive: {description: ""}
    result:
      - sha
      - truncated
      - entries:
          from: tree
          shape: treeEntry
          limit: 1000
          rest: Only the first entries are listed. find_files gives every path; or ask without recursive, then for each subtree by its sha.
    example: {with: {recursive: true}, returns: {entries: [{path: src/cart.js, type: blob}]}}

  - name: grep_contents
    description: >-
      Search files for a regular expression. Prefer view lines (like git grep -n) or files (paths and counts); matches
      adds byte offsets at several times the size. Narrow the search if limitHit.
    readonly: true
    params:
      - query: {type: string, required: true, minLength: 1, maxBytes: 4096}
      - ref: {type: string, minLength: 1, description: "Branch, tag or SHA. Default: the default branch."}
      - literal: {type: boolean, description: Take query as plain text.}
      - caseInsensitive: {type: boolean}
      - wholeWord: {type: boolean, description: "In view matches, only with literal."}
      - filterPath: {type: string, maxBytes: 4096, description: One file or directory.}
      - includes: {type: "string[]", maxItems: 20, maxBytes: 4096, description: Globs such as *.go.}
      - excludes: {type: "string[]", maxItems: 20, maxBytes: 4096, description: Globs; they beat includes.}
      - maxResults: {type: integer, min: 0, max: 1000, clamp: true}
    views:
      matches:
        hook: true
        uses: [findLines]
        mayUse: [listDirectory]
        params: &grepContext
          - contextBefore: {type: integer, min: 0, max: 10, clamp: true}
          - contextAfter: {type: integer, min: 0, max: 10, clamp: true}
        result: [limitHit: {type: boolean}, matches: {type: "object[]", shape: matchedLine}, note: {type: string}]
        example: {with: {query: FREE_FROM =}, returns: {matches: [{path: src/shipping.js, lineNumber: 1}]}}
      lines:
        hook: true
        uses: [findLines]
        mayUse: [listDirectory]
        params: *grepContext
        result: [limitHit: {type: boolean, write: nonEmpty}, lines: {type: string, write: always}, note: {type: string}]
        example: {with: {query: FREE_FROM =}, returns: {lines: "src/shipping.js\n1:const FREE_FROM..."}}
      files:
        hook: true
        uses: [findLines]
        mayUse: [listDirectory]
        result:
          - limitHit: {type: boolean, write: nonEmpty}
          - files: {type: "object[]", shape: [path: {type: string}, count: {type: integer}]}
          - note: {type: string}
        example: {with: {query: FREE_FROM}, returns: {files: [{path: src/shipping.js, count: 2}]}}

  - name: list_branches
    description: List branches with their head SHAs. For a branch's history, use list_commits.
    operation: ListBranches
    readonly: true
    hook: true
    params:
      - prefix: {type: string, description: "Case-sensitive. Filters each page, so an empty page may have a next."}
    result:
      - branches: [name, sha: commit.sha]
    example: {with: {prefix: search/}, returns: {branches: [{name: search/index}]}}

  - name: list_commits
    description: List history, newest first. Prefer view oneline, a fifth of the size. All filters must match, and a filtered page may be short. For one commit's changes, use commit_read.
    readonly: true
    views:
      full:
        hook: true
        uses: [listHistory]
        mayUse: [git.fetch, resolving]
        params: &historyFilters
          - ref: {type: string, description: "Branch, tag or SHA. Default: the default branch."}
          - authorEmails: {maxItems: 100, description: ""}
          - committerEmails: {maxItems: 100, description: ""}
          - since: {description: "Committer time, RFC 3339, inclusive."}
          - until: {description: ""}
          - path: {description: Only commits that touch this file or directory.}
          - follow: {type: boolean, description: Follow the file across renames.}
          - pageSize
          - pageToken
        result: [commits: {type: "object[]", shape: commit}, nextPageToken: {type: string}]
        example: {with: {path: src/cart.js}, returns: {commits: [{message: Add the cart...}]}}
      oneline:
        hook: true
        uses: [listHistory]
        mayUse: [git.fetch, resolving]
        params: *historyFilters
        result: [log: {type: string, write: always}, nextPageToken: {type: string}]
        example: {with: {path: src/cart.js}, returns: {log: "...Author: Add the cart\n"}}

  - name: commit_read
    description: "Read one commit: its metadata, its changed files, or its patch, 500 lines at a time. For several commits' combined changes, use compare_commits."
    readonly: true
    params:
      - sha: {description: "SHA, branch or tag."}
    views:
      metadata:
        operation: GetCommit
        hook: true
        mayUse: [resolving]
        result: [...commit, stats: [additions, deletions, total]]
        example: {with: {sha: main}, returns: {message: Charge for shipping...}}
      files:
        operation: ListCommitFiles
        hook: true
        mayUse: [resolving]
        params:
          - &commitPath {path: {type: string, description: Only this file's patch., implies: {view: patch}}}
          - *startLine
          - *endLine
          - *startByte
        result: patchedFiles
        example: {with: {sha: main}, returns: {files: [{path: src/shipping.js, status: added}]}}
      patch:
        hook: true
        uses: [listCommitFiles, listHistory]
        mayUse: [listing]
        params: [*commitPath, *startLine, *endLine, *startByte, pageSize, pageToken]
        result:
          - nextPageToken: {type: string}
          - patch: {type: string, write: always}
          - truncated: {type: boolean}
          - ...continuation
          - note: {type: string}
        example: {with: {sha: main, path: src/shipping.js}, returns: {patch: ...+const FLAT_RATE...}}

  - name: compare_commits
    description: Compare two branches, tags or SHAs from their merge base. View diff gives the changes as one text. View commits lists base..head with its merged pull requests, as for release notes. For a pull request, use pull_request_read.
    readonly: true
    params:
      - base: {type: string, required: true, minLength: 1}
      - head: {type: string, required: true, minLength: 1}
    views:
      summary:
        hook: true
        uses: [compare]
        mayUse: [resolving]
        result: distance
        example: {with: {base: main, head: search/query}, returns: {aheadBy: 2, behindBy: 0}}
      files:
        hook: true
        uses: [listComparedFiles]
        mayUse: [resolving]
        params:
          - &patchPath {path: {type: string, description: Only this file's patch., implies: {view: files}}}
          - *startLine
          - *endLine
          - *startByte
          - pageSize
          - pageToken: {implies: {view: files}}
        result: patchedFiles
        example: {with: {base: main, head: search/index}, returns: {files: [{path: src/search/index.js}]}}
      commits:
        hook: true
        uses: [git.fetch]
        mayUse: [resolving, listPullRequests]
        result:
          - aheadBy: {type: integer}
          - note: {type: string}
          - pullRequests: {type: "object[]", shape: mergedPullRequest}
          - commits: {type: "object[]", shape: signedLine}
        example: {with: {base: v1.0.0, head: feature/discounts}, returns: {commits: [{subject: Take a percentage off...}]}}
      diff:
        hook: true
        uses: [listComparedFiles]
        mayUse: [revising]
        params:
          - &diffIncludes {includes: {type: "string[]", maxItems: 20, implies: {view: diff}, description: Globs; also unfolds lock or generated files.}}
          - &diffExcludes {excludes: {type: "string[]", maxItems: 20, implies: {view: diff}}}
          - pageToken
        result: diff
        example: {with: {base: main, head: feature/discounts}, returns: {diff: "## src/cart.js (modified ..."}}

  - name: sync_mirror
    description: Fetch one ref of a mirrored repository from its source, and wait. Status pending means that the sync is still running. Only for mirrors.
    openWorld: true
    hook: true
    uses: [syncMirror]
    params:
      - ref: {type: string, required: true, minLength: 1, description: "A full ref, such as refs/heads/main."}
      - sha: {type: string, minLength: 1, description: Wait until the ref reaches this full SHA.}
    result:
      - status: {type: string}
    example: {with: {name: icons, ref: refs/heads/main}, returns: {status: completed}}

  - name: list_pull_requests
    description: List a repository's pull requests, without bodies. Give the same filters with every page. For text or review state, use search_pull_requests.
    operation: ListPullRequests
    readonly: true
    hook: true
    mayUse: [findPullRequests, getRef]
    params:
      - state: {enum: [open, closed, merged, all], description: "Default open, or merged with a merge filter."}
      - head: {description: Branch.}
      - author: {description: "Id, email or @me."}
      - base: {description: Branch.}
      - stackId: {description: ""}
      - mergeCommitShas: {maxItems: 100, pattern: "^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$", implies: {state: merged}, description: ""}
      - mergedSince: {implies: {state: merged}, description: "RFC 3339, inclusive."}
      - mergedUntil: {implies: {state: merged}, description: ""}
      - direction: {enum: [desc, asc], description: ""}
      - sortBy: {enum: [created, updated], description: ""}
    result:
      - pullRequests: {shape: pullRequestSummary}
      - note: {type: string}
    example: {with: {base: main}, returns: {pullRequests: [{number: 2}, {number: 1}]}}

  - name: search_pull_requests
    description: Search pull requests in one namespace with GitHub's syntax, such as `is:open author:@me label:bug org:acme`. The index lags writes; list_pull_requests does not.
    readonly: true
    unscoped: true
    hook: true
    uses: [findPullRequests]
    mayUse: [listRepositories, getRepository]
    params:
      - query: {type: string, required: true, minLength: 1, maxLength: 1024}
      - owner: {type: string, repository: owner, description: "With name, the repository, unless the query has repo:, org: or user:."}
      - name: {type: string, repository: name}
      - pageSize
      - pageToken
    result: searchHits
    example: {with: {query: "is:open label:enhancement"}, returns: {pullRequests: [{number: 1}], totalCount: 1}}

  - name: pull_request_read
    description: >-
      Read one pull request. View overview: summary, files, reviews, unresolved threads with their code, failing checks
      and blockers. View diff: all changes, each line numbered for comments (- lines are side left); cheaper than files.
    readonly: true
    views:
      summary:
        operation: GetPullRequest
        hook: true
        mayUse: [listReviewers]
        result: pullRequestDetails
        example: {with: {number: 1}, returns: {title: Add percentage discounts, labels: [enhancement]}}
      files:
        operation: ListPullRequestFiles
        hook: true
        mayUse: [getVersion, pullDiffing]
        params: [*patchPath, *startLine, *endLine, *startByte]
        result: patchedFiles
        example: {with: {number: 1}, returns: {files: [{path: src/cart.js, status: modified}]}}
      commits:
        operation: ListPullRequestCommits
        hook: true
        result: [...commits, note: {type: string}]
        example: {with: {number: 1}, returns: {commits: [{message: Take a percentage off...}]}}
      reviews:
        operation: ListPullRequestReviews
        result: reviews
        example: {with: {number: 2}, returns: {reviews: [{verdict: approve, body: Looks right.}]}}
      comments:
        hook: true
        uses: [listComments]
        mayUse: [getVersion, comparing]
        params:
          - number
          - threadIds: {maxItems: 20, implies: {view: threads}, description: Needed by view threads.}
          - pageSize
          - pageToken
        result:
          - comments: {type: "object[]", shape: comment}
          - note: {type: string}
          - nextPageToken: {type: string}
        example: {with: {number: 1}, returns: {comments: [{path: src/cart.js, startLine: 6}]}}
      stack:
        hook: true
        uses: [getPullRequest]
        mayUse: [listPullRequests]
        params: [number]
        result:
          - stackId: {type: string}
          - parent: {type: integer, write: nonEmpty}
          - children: {type: "integer[]"}
          - mergePrefix: {type: "integer[]"}
          - members: {type: "object[]", shape: pullRequestSummary}
        example: {with: {number: 3}, returns: {parent: 2, children: [4]}}
      threads:
        hook: true
        uses: [listComments]
        mayUse: [getVersion, comparing]
        params: [number, threadIds: {required: true}, pageSize, pageToken]
        result:
          - threads: {type: "object[]", shape: thread}
          - note: {type: string}
          - nextPageToken: {type: string}
        example: {with: {number: 1, threadIds: [cth_000000000000000000discount]}, returns: {threads: [{resolved: false}]}}
      overview:
        hook: true
        uses: [getDetails]
        mayUse: [listReviewers, listChangedFiles, listReviews, listComments, getRequirements, checking, comparing]
        params: [number]
        result:
          - summary: {type: object, shape: pullRequestDetails, write: always}
          - behindBy: {type: integer, write: asSent}
          - files: {type: "object[]", shape: changedFile, write: asSent}
          - reviews: {type: "object[]", shape: review, write: asSent}
          - unresolvedThreads: {type: "object[]", shape: thread, write: asSent}
          - checks: {type: object, shape: checksSummary}
          - mergeable: {type: boolean, write: asSent}
          - blockers: {type: "object[]", shape: blocker, write: asSent}
          - truncated: {type: boolean, write: nonEmpty}
          - notes: {type: "string[]", write: nonEmpty}
          - unreadable: {type: "object[]", shape: unreadablePart, write: nonEmpty}
        example: {with: {number: 1}, returns: {checks: {rollupStatus: failure}, mergeable: false}}
      diff:
        hook: true
        uses: [getVersion]
        mayUse: [pullDiffing, revising, listReviewedVersions, listComments]
        params:
          - number
          - *diffIncludes
          - *diffExcludes
          - sinceVersion: {type: integer, min: 1, implies: {view: diff}, description: "View diff: only the author's changes since a review's versionNumber, even after a rebase."}
          - sinceSha: {type: string, pattern: "^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$", implies: {view: diff}, description: "The same, since an earlier headSha."}
          - pageToken
        result: diff
        example: {with: {number: 1, includes: [src/]}, returns: {versionNumber: 1, diff: "## src/cart.js (modified ...6+..."}}

  - name: get_pull_request_attachment
    description: Fetch an upload that a pull request's description, reviews or comments link to. An image of up to 3 MiB comes inline; anything else as a link. Not for other URLs.
    readonly: true
    image: true
    hook: true
    uses: [getDescription]
    mayUse: [listReviews, listComments]
    params:
      - number
      - url: {type: string, required: true, minLength: 1, maxLength: 2048}
    result:
      - url: {type: string}
      - kind: {type: string}
      - delivery: {type: string}
      - contentType: {type: string}
      - byteLength: {type: integer, write: nonEmpty}
      - fetchUrl: {type: string}
      - expiresAt: {type: string}
      - reason: {type: string}

  - name: create_pull_request
    description: Open a pull request from a branch that exists. parentPullNumber stacks it on another.
    operation: CreatePullRequest
    destructive: false
    hook: true
    mayUse: [getRepository, listPullRequests, getRequirements, getPullRequest, compare, resolving]
    params:
      - title: {minLength: 1, description: ""}
      - head: {minLength: 1, description: Branch with the changes.}
      - base: {required: false, description: "Default: the default branch."}
      - body: {description: ""}
      - draft: {description: ""}
      - parentPullNumber: {to: parentPullRequest.number, min: 1, description: ""}
    result: [number, title, state, draft, ...stacking, url: webUrl]
    example: {with: {title: Add search, head: search/query, base: main, draft: true}, returns: {state: open, draft: true}}

  - name: update_pull_request
    description: >-
      Edit, close, reopen or publish a pull request; what you leave out stays. State open also publishes a draft unless
      draft is true, and any draft value reopens. For the base, use update_pull_request_base.
    operation: UpdatePullRequest
    destructive: false
    hook: true
    mayUse: [getPullRequest]
    params:
      - title: {minLength: 1, description: ""}
      - body: {description: 'Alone, "" clears it.'}
      - state: {enum: [open, closed], description: ""}
      - draft: {description: ""}
    result: [number, title, body: {write: always}, state, draft]
    example: {with: {number: 4, title: Show prices in results}, returns: {title: Show prices in results, state: open}}

  - name: update_pull_request_base
    description: Change a pull request's base branch or stack parent; give one. A base that is an open pull request's head stacks on it, and any other unstacks. Rebases nothing.
    destructive: false
    confirm: true
    hook: true
    uses: [setBase]
    mayUse: [getRequirements, getPullRequest, listPullRequests, compare]
    params:
      - number
      - base: {type: string, minLength: 1}
      - parentPullNumber: {type: integer, min: 1}
    exactlyOne: [base, parentPullNumber]
    result: newBase
    example: {with: {number: 4, base: main}, returns: {base: {ref: main}, stackParent: null}}

  - name: merge_pull_request
    description: Merge a pull request, with everything below it in its stack. To learn first whether it can merge, use get_pull_request_requirements.
    operation: MergePullRequest
    params:
      - expectedHeadSha: {required: true, minLength: 1, description: The full head SHA that you reviewed.}
      - mergeMethod: {description: ""}
    result:
      - mergeCommitSha: {write: always}
      - mergedPrefix: mergedPullNumbers
      - merged: pullRequest.merged
      - queued: {from: queuedPullNumbers, write: nonEmpty}
      - note:
          from: pullRequest.state
          map: {open: "Not merged yet: a merge queue has it, and may still drop it. pull_request_read tells when it is merged.", closed: ""}
      - skippedDescendants: {type: "integer[]"}
    example: {with: {number: 2, expectedHeadSha: eea9fc4117159542f75550bc0065ad19f35015d9}, returns: {mergedPrefix: [2]}}

  - name: create_pull_request_review
    description: Approve, request changes or comment on a pull request, with any inline comments published together. A ```suggestion block in one proposes new text for its lines. For one remark without a verdict, use create_pull_request_comment.
    destructive: false
    hook: true
    uses: [postReview]
    mayUse: [versioning]
    params:
      - number
      - event: {type: string, required: true, enum: [COMMENT, APPROVE, REQUEST_CHANGES]}
      - body: {type: string}
      - &reviewedHead {expectedHeadSha: {type: string, pattern: "^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$", description: The headSha that you read; fails if it has moved.}}
      - comments:
          type: "object[]"
          maxItems: 50
          fields:
            - body: {type: string, required: true, minLength: 1}
            - &anchor
              anchor:
                type: object
                required: true
                fields:
                  - kind: {type: string, enum: [file, line, range], description: Inferred.}
                  - path: {type: string, required: true, minLength: 1}
                  - side: {type: string, enum: [left, right], description: "Default right, the new file."}
                  - startLine: {type: integer, min: 1, max: 2147483647}
                  - endLine: {type: integer, min: 1, max: 2147483647, description: Inclusive.}
    result: submittedReview
    example: {with: {number: 1, event: COMMENT, body: Nearly there.}, returns: {state: comment}}

  - name: update_pull_request_review
    description: Replace the text of your own review. To change the verdict, create a new review.
    operation: UpdatePullRequestReview
    destructive: false
    params:
      - reviewId: {description: ""}
      - body: {description: ""}
    result: submittedReview
    example:
      with: {number: 4, reviewId: rev_00000000000000000000author, body: Sorting is next.}
      returns: {body: Sorting is next.}

  - name: dismiss_pull_request_review
    description: Dismiss an approval or a request for changes, so that it no longer counts. pull_request_read view reviews gives the id.
    operation: DismissPullRequestReview
    params:
      - reviewId: {description: ""}
      - message: {description: The reason.}
    result: [id, state: verdict, dismissal: {shape: dismissal}]
    example: {with: {number: 4, reviewId: rev_000000000000000000approval, message: Stale}, returns: {dismissal: {message: Stale}}}

  - name: create_pull_request_comment
    description: Start a general discussion on a pull request. For a file or lines use create_pull_request_inline_comment; to answer, reply_pull_request_review_thread.
    operation: CreatePullRequestComment
    destructive: false
    params:
      - &commentBody {body: {description: ""}}
    result: postedComment
    example: {with: {number: 1, body: I will fix the test.}, returns: {body: I will fix the test.}}

  - name: create_pull_request_inline_comment
    description: Start a thread on a changed file, one of its lines, or a range of up to 500. For several at once, use create_pull_request_review.
    destructive: false
    hook: true
    uses: [postAnchoredComment]
    mayUse: [versioning]
    params:
      - number
      - body: {type: string, required: true, minLength: 1}
      - *anchor
      - *reviewedHead
      - versionNumber: {type: integer, min: 1, description: "Default: the latest."}
    result: anchoredComment
    example:
      with: {number: 1, body: Round this., anchor: {path: src/cart.js, startLine: 7}}
      returns: {line: 7}

  - name: reply_pull_request_review_thread
    description: Reply in a thread; pull_request_read view overview or comments gives its id. To resolve it, use update_pull_request_review_thread.
    operation: CreatePullRequestComment
    destructive: false
    params:
      - threadId: {required: true, minLength: 1, description: ""}
      - *commentBody
    result: postedComment
    example: {with: {number: 1, threadId: cth_000000000000000000discount, body: Agreed.}, returns: {body: Agreed.}}

  - name: update_pull_request_review_thread
    description: Resolve or reopen a thread, by its id alone, with no number.
    operation: UpdatePullRequestThread
    destructive: false
    confirm: true
    params:
      - threadId: {minLength: 1, description: ""}
      - resolved: {description: ""}
    result: [threadId: id, resolved: {present: resolvedAt}]
    example: {with: {threadId: cth_000000000000000000discount, resolved: true}, returns: {resolved: true}}

  - name: update_pull_request_comment
    description: Replace the text of your own comment. To add to a discussion, use reply_pull_request_review_thread.
    operation: UpdatePullRequestComment
    destructive: false
    params: [*commentBody]
    result: postedComment
    example: {with: {commentId: cmt_00000000000000000000author, body: One more to come.}, returns: {body: One more to come.}}

  - name: update_pull_request_labels
    description: Replace all of a pull request's labels; [] clears them. To keep others' labels, use add_pull_request_labels.
    operation: SetPullRequestLabels
    destructive: false
    params:
      - labels: {required: true, maxItems: 100, description: ""}
    result: labelNames
    example: {with: {number: 3, labels: [bug]}, returns: {labels: [bug]}}

  - name: create_label
    description: Add a label to a repository. To put it on a pull request, use add_pull_request_labels.
    operation: CreateLabel
    destructive: false
    params:
      - label: {to: name, trim: true, minLength: 1, maxLength: 50, description: The label's name.}
      - color: {default: ededed, trimPrefix: "#", pattern: "^#?[0-9a-fA-F]{6}$", description: Six hex digits.}
      - &labelDescription {description: {maxLength: 255, description: ""}}
    result: label
    example: {with: {label: docs}, returns: {name: docs, color: ededed}}

  - name: request_pull_request_reviewers
    description: Ask users or groups to review a pull request, in addition to those asked already, whom the result omits.
    operation: RequestPullRequestReviewers
    destructive: false
    params: &reviewers
      - users: {maxItems: 100, description: "user_ ids or emails, not names. get_repository_access gives ids."}
      - groups: {maxItems: 100, description: grp_ ids or slugs.}
    atLeastOne: [users, groups]
    result: reviewers
    example:
      with: {number: 4, users: [releaser@acme.example], groups: [maintainers]}
      returns: {users: [{displayName: Releaser}], groups: [grp_000000000000000maintainers]}

  - name: remove_pull_request_reviewers
    description: Withdraw requests for review. To discount a review that was given, use dismiss_pull_request_review.
    operation: RemovePullRequestRequestedReviewers
    destructive: false
    params: *reviewers
    atLeastOne: [users, groups]
    example: {with: {number: 1, users: [reviewer@acme.example]}, returns: {status: completed}}

  - name: checks_read
    description: >-
      Read CI results for a pull request, commit, suite or run; give one of target, number, ref and sha. Failures come
      with reports and annotations. To wait, give waitSeconds instead of polling. Fetches no logs.
    readonly: true
    hook: true
    uses: [listCommitRuns, listCommitSuites, getSuite, listSuiteRuns, getRun]
    mayUse: [checking, versioning, resolving]
    params:
      - target:
          type: object
          fields:
            - type: {type: string, required: true, enum: [pull_request, commit, suite, run]}
            - number: {type: integer, min: 1}
            - sha: {type: string}
            - checkSuiteId: {type: string}
            - checkRunId: {type: string}
      - number: {type: integer, min: 1, description: A pull request.}
      - ref: {type: string}
      - sha: {type: string, description: Cheapest for waiting on a commit that you made.}
      - waitSeconds: {type: integer, min: 0, max: 300, clamp: true, description: Return once a check fails or all pass.}
      - pageSize: {description: Default all.}
      - pageToken
    exactlyOne: [target, number, ref, sha]
    result:
      - ...checksSummary
      - suites: {type: "object[]", shape: checkSuite}
      - runs: {type: "object[]", shape: checkRun}
      - note: {type: string}
      - nextPageToken: {type: string}
    example: {with: {number: 1}, returns: {rollupStatus: failure, failing: [{name: test}]}}

  - name: list_rulesets
    description: List the rulesets that protect a repository's branches and tags. For a ruleset's settings use get_ruleset; for what blocks one merge, get_pull_request_requirements.
    operation: ListRulesets
    readonly: true
    result:
      - rulesets:
          shape:
            - id
            - name
            - kind
            - enforcement
            - includedRefNames
            - excludedRefNames
            - ruleTypes: rules.ruleType
            - bypassActorCount: {count: bypassActors}
          limit: 100
          rest: Only the first 100 rulesets are listed. get_ruleset reads any by its id, which the repository's settings page shows.
    example: {returns: {rulesets: [{name: Keep history, ruleTypes: [deletion], bypassActorCount: 1}]}}

  - name: get_ruleset
    description: Get one ruleset's rules, their parameters, and who may bypass it. list_rulesets gives the id.
    operation: GetRuleset
    readonly: true
    result: ruleset
    example: {with: {rulesetId: rs_0000000000000000000history}, returns: {name: Keep history, bypassActors: [{kind: group}]}}

  - name: get_repository_access
    description: Show who can use a repository, with the team's floor and each user's or group's inherited, direct and effective permission.
    readonly: true
    hook: true
    uses: [listGrants]
    mayUse: [listNamespaceGrants, getRepository]
    result:
      - teamAdmins: {type: string}
      - teamMembers: {type: string}
      - truncated: {type: boolean}
      - grants: {type: "object[]", shape: access}
      - note: {type: string}
    example: {returns: {teamMembers: read, grants: [{display: Reviewer, effectivePolicy: write}]}}

  # Ours, in the default set.

  - name: find_files
    description: Find files' paths by name or glob, in any case. A pattern without a slash matches at any depth, and a folder matches all that it holds.
    readonly: true
    hook: true
    uses: [getTree]
    mayUse: [resolving]
    params:
      - pattern: {type: string, required: true, minLength: 1, maxBytes: 4096, description: "Such as cart.js, *_test.go or src/**/*.ts."}
      - filterPath: {type: string, maxBytes: 4096, description: Only in this folder.}
      - ref: {type: string, minLength: 1}
    result:
      - paths: {type: "string[]"}
      - incomplete: {type: boolean, write: nonEmpty}
      - note: {type: string}
    example: {with: {pattern: "*.test.js"}, returns: {paths: [test/cart.test.js]}}

  - name: read_files
    description: Read up to 20 files at one ref. For the rest of a truncated file, give its nextPageToken to get_file_contents.
    toolset: [default, git]
    readonly: true
    hook: true
    uses: [batchGetContents]
    mayUse: [browsing, resolving]
    params:
      - paths: {type: "string[]", required: true, minItems: 1, maxItems: 20}
      - ref: {type: string, minLength: 1}
    result:
      - sha: {type: string}
      - files: {type: "object[]", shape: shownContents}
      - missing: {type: "string[]", write: nonEmpty}
      - unreadable: {type: "object[]", shape: [path: {type: string}, reason: {type: string}], write: nonEmpty}
    example: {with: {paths: [README.md, LICENSE]}, returns: {files: [{path: README.md}], missing: [LICENSE]}}

  - name: create_branch
    description: Create a branch. To commit to it at once, give commit_files base instead.
    operation: CreateGitRef
    destructive: false
    hook: true
    mayUse: [resolving]
    params:
      - branch: {to: ref, minLength: 1, description: ""}
      - ref: {to: sha, required: false, description: "Branch, tag or SHA to start from. Default: the default branch."}
    result: [branch: {from: ref, trimPrefix: refs/heads/}, sha: object.sha]
    example: {with: {branch: fix/shipping}, returns: {sha: 8d4795acfa0b1aadd2febcf02dd6d19d22b93118}}

  - name: commit_files
    description: >-
      Make one atomic commit, with any of files, replaceEverywhere, patch and suggestions. Edits, moves and renames
      need no prior read, and keep modes and line endings.
    destructive: false
    hook: true
    uses: [createCommit]
    mayUse: [committing, pushing]
    params:
      - branch: {type: string, required: true, minLength: 1, description: "Not the default branch, unless the server allows it."}
      - base: {type: string, description: Create the branch from this ref.}
      - message: {type: string, required: true, minLength: 1}
      - expectedHeadSha: {type: string, pattern: "^([0-9a-fA-F]{40}|[0-9a-fA-F]{64})$", description: Needed only if content overwrites a file.}
      - files:
          type: "object[]"
          maxItems: 1000
          fields:
            - path: {type: string, required: true, minLength: 1}
            - replacements:
                type: "object[]"
                maxItems: 100
                description: In order; oldText must occur once, unless all.
                fields:
                  - oldText: {type: string, required: true, minLength: 1}
                  - newText: {type: string, required: true}
                  - all: {type: boolean}
            - content: {type: string, keepEmpty: true, description: The whole file.}
            - encoding: {type: string, enum: [utf-8, base64]}
            - from: {type: string, description: File or folder to move to path.}
            - delete: {type: boolean, description: File or folder.}
            - mode: {type: string, enum: [file, executable, symlink]}
            - overwrite: {type: boolean, description: Only if an error asks.}
      - replaceEverywhere:
          type: object
          description: Literal text, in every file.
          fields:
            - oldText: {type: string, required: true}
            - newText: {type: string, required: true}
            - wholeWord: {type: boolean}
            - includes: {type: "string[]", maxItems: 20, description: Globs.}
            - excludes: {type: "string[]", maxItems: 20}
      - patch: {type: string, description: A unified diff.}
      - suggestions: {type: "string[]", maxItems: 20, description: Ids of comments whose ```suggestion to apply.}
      - dryRun: {type: boolean, description: Only return the diff.}
      - author:
          type: object
          fields:
            - name: {type: string, required: true, minLength: 1}
            - email: {type: string, required: true, minLength: 1}
    atLeastOne: [files, replaceEverywhere, patch, suggestions]
    result:
      - sha: {type: string}
      - treeSha: {type: string}
      - previousHeadSha: {type: string}
      - files:
          type: "object[]"
          shape:
            - path: {type: string}
            - status: {type: string}
            - from: {type: string}
            - mode: {type: string}
            - additions: {type: integer, write: asSent}
            - deletions: {type: integer, write: asSent}
            - fileCount: {type: integer, write: nonEmpty}
      - note: {type: string}
      - diff: {type: string}
    example:
      with:
        branch: search/query
        message: Ship free from exactly $50
        files: [{path: src/shipping.js, replacements: [{oldText: "> FREE_FROM", newText: ">= FREE_FROM"}]}]
      returns: {previousHeadSha: 12d2898..., files: [{path: src/shipping.js, status: modified, additions: 1, deletions: 1}]}

  - name: update_pull_request_branch
    description: Merge a pull request's base into its head. A conflict pushes nothing and returns its hunks; call again with resolutions.
    destructive: false
    hook: true
    uses: [getPullRequest, pushing]
    params:
      - number
      - &resolutions
        resolutions:
          type: "object[]"
          maxItems: 1000
          description: "Each conflict's path and id, and one other field. replacements edit the text with its markers."
          fields:
            - path: {type: string, required: true}
            - id: {type: string, required: true}
            - content: {type: string, keepEmpty: true}
            - replacements:
                type: "object[]"
                maxItems: 100
                fields:
                  - oldText: {type: string, required: true, minLength: 1}
                  - newText: {type: string, required: true}
            - take: {type: string, enum: [ours, theirs]}
            - delete: {type: boolean}
    result: branchUpdate
    example: {with: {number: 1}, returns: {branch: feature/discounts}}

  - name: rebase_pull_request
    description: Rebase a pull request on its base and restack those above it, also after its parent was squashed.
    hook: true
    uses: [getPullRequest, pushing]
    mayUse: [listPullRequests]
    params: [number, *resolutions]
    result: branchUpdate
    example: {with: {number: 1}, returns: {branch: feature/discounts}}

  - name: cherry_pick
    description: Apply commits, or the merged pull request `number`, to a branch.
    destructive: false
    hook: true
    uses: [pushing]
    mayUse: &picking [getPullRequest, listPullRequests, resolving]
    params: &picks
      - branch: {type: string, required: true, minLength: 1, description: Not the default branch.}
      - base: {type: string, description: Creates branch from this ref.}
      - commits: {type: "string[]", maxItems: 50}
      - number: {required: false}
      - *resolutions
    exactlyOne: [commits, number]
    result: branchUpdate
    example: {with: {branch: release/1.0, base: v1.0.0, commits: [9b8c6e70dab5]}, returns: {status: pushed}}

  - name: revert
    description: Undo commits (list the newest first), or the merged pull request `number`, on a branch.
    destructive: false
    hook: true
    uses: [pushing]
    mayUse: *picking
    params: *picks
    exactlyOne: [commits, number]
    result: branchUpdate
    example: {with: {branch: free-shipping, base: main, commits: [8d4795acfa0b]}, returns: {status: pushed}}

  - name: blame
    description: Tell which commit last changed each line, across renames. Give lines to keep it short. commit_read has the whole message.
    readonly: true
    hook: true
    uses: [git.fetch]
    mayUse: [resolving]
    params:
      - path: {type: string, required: true, minLength: 1}
      - ref: {type: string}
      - *startLine
      - *endLine
    result:
      - ranges: {type: "object[]", shape: blamedRange}
      - commits: {type: "object[]", shape: blamedCommit}
    example: {with: {path: src/cart.js, endLine: 3}, returns: {commits: [{subject: Add the cart}]}}

  - name: get_pull_request_requirements
    description: Tell whether a pull request can merge now, with each blocker and what would clear it. headSha is merge_pull_request's expectedHeadSha.
    operation: GetPullRequestMergeability
    readonly: true
    params: []
    result: requirements
    example: {with: {number: 1}, returns: {mergeable: false, blockers: [{kind: required_checks}]}}

  - name: get_inbox
    description: "What needs you, across namespaces: reviews asked of you, and your open pull requests with what blocks each."
    readonly: true
    unscoped: true
    hook: true
    uses: [findPullRequests]
    mayUse: [listNamespaces, listRepositories, getRepository, getRequirements, listCommitRuns, listReviews]
    params:
      - owner: {type: string, repository: owner, description: Only this namespace.}
    result:
      - toReview: {type: "object[]", shape: inboxItem}
      - mine: {type: "object[]", shape: inboxItem}
      - notes: {type: "string[]", write: nonEmpty}
    example: {with: {}, returns: {mine: [{repository: acme/web, title: Add percentage discounts}]}}

  - name: list_labels
    description: List the labels that a repository's pull requests can carry. For those on one pull request, use pull_request_read.
    operation: ListLabels
    readonly: true
    result:
      - labels: [name, color, description]
    example: {returns: {labels: [{name: bug, color: d73a4a}]}}

  - name: list_installation_repositories
    description: List the repositories that this installation can use. Start here if you know none.
    operation: ListAppInstallationRepositories
    readonly: true
    unscoped: true
    hook: true
    params:
      - filter: {description: Substring of the owner or name.}
    result: repositories
    example: {with: {filter: web}, returns: {repositories: [{fullName: acme/web}]}}

  - name: get_app
    description: Get the calling app's own record. For where it is installed, use list_app_installations.
    operation: GetAuthenticatedApp
    readonly: true
    unscoped: true
    result: [id, displayName, description, owner: namespaceSlug, websiteUrl, events, defaultScopes, createdAt]
    example: {returns: {displayName: Sandbox CI, owner: acme}}

  - name: list_app_installations
    description: List the namespaces where the calling app is installed, with the scopes granted in each.
    operation: ListAppInstallations
    readonly: true
    unscoped: true
    result:
      - installations:
          shape: [id, owner: target.slug, repoSelectionMode, scopes, createdAt, suspendedAt]
          onlyAllowed: owner
    example: {returns: {installations: [{owner: acme, repoSelectionMode: all}]}}

  # Opt-in.

  - name: get_image
    description: Look at a PNG, JPEG, GIF or WebP file of up to 3 MiB in the repository.
    toolset: git
    readonly: true
    image: true
    hook: true
    uses: [getContents]
    mayUse: [reading]
    params:
      - path: {required: true, minLength: 1, description: ""}
      - *ref
    result: [path: {type: string}, sha: {type: string}, size: {type: integer}, contentType: {type: string}]

  - name: create_tag
    description: Tag a commit. A tag that exists is never moved.
    toolset: git
    destructive: false
    confirm: true
    hook: true
    uses: [pushing]
    mayUse: [resolving]
    params:
      - tag: {type: string, required: true, minLength: 1}
      - ref: {type: string, description: "Branch, tag or SHA. Default: the default branch."}
      - message: {type: string, description: Makes it an annotated tag.}
    result: [tag: {type: string}, sha: {type: string}]
    example: {with: {tag: v1.1.0, message: Shipping}, returns: {sha: 8d4795acfa0b1aadd2febcf02dd6d19d22b93118}}

  - name: list_tags
    description: List tags, at most 1000. A tag's name works wherever a ref does. For branches, use list_branches.
    toolset: [default, git]
    operation: ListMatchingGitRefs_2
    readonly: true
    params:
      - prefix: {to: ref, trimPrefix: refs/tags/, prepend: tags/, description: Only names that start so.}
    result:
      - tags:
          from: refs
          shape: [name: {from: ref, trimPrefix: refs/tags/}, sha: object.sha, type: object.type]
          limit: 1000
          rest: Only the first 1000 tags are listed. Give a prefix to reach the others.
    example: {with: {prefix: v1}, returns: {tags: [{name: v1.0.0, type: tag}]}}

  - name: delete_branch
    description: Delete a branch, which closes the pull requests from it and to it.
    toolset: [default, git]
    operation: DeleteGitRef
    hook: true
    mayUse: [getRef]
    params:
      - branch: {to: ref, minLength: 1, description: ""}
    example: {with: {branch: search/results}, returns: {status: completed}}

  - name: enable_pull_request_auto_merge
    description: Have Origin merge a pull request as soon as nothing blocks it, whatever its head is by then. To merge now, use merge_pull_request.
    toolset: pull_requests
    operation: EnablePullRequestAutoMerge
    params:
      - mergeMethod: {description: ""}
      - commitTitle: {minLength: 1, description: ""}
      - commitMessage: {minLength: 1, description: ""}
    result: &autoMerging [number, state, merged, autoMerge: {shape: autoMerge}]
    example: {with: {number: 1, mergeMethod: squash}, returns: {merged: false, autoMerge: {mergeMethod: squash}}}

  - name: disable_pull_request_auto_merge
    description: Stop a pull request from merging automatically.
    toolset: pull_requests
    operation: DisablePullRequestAutoMerge
    destructive: false
    result: *autoMerging
    example: {with: {number: 1}, returns: {number: 1, autoMerge: null}}

  - name: add_pull_request_labels
    description: Add labels to a pull request, keeping those it has.
    toolset: [default, pull_requests]
    operation: AddPullRequestLabels
    destructive: false
    params:
      - labels: {minItems: 1, maxItems: 100, description: Names from list_labels or create_label.}
    result: labelNames
    example: {with: {number: 1, labels: [bug]}, returns: {labels: [bug, enhancement]}}

  - name: remove_pull_request_label
    description: Take one label off a pull request.
    toolset: [default, pull_requests]
    operation: RemovePullRequestLabel
    destructive: false
    confirm: true
    params:
      - &label {label: {to: labelName, description: The label's name.}}
    result: labelNames
    example: {with: {number: 1, label: needs review}, returns: {labels: [enhancement]}}

  - name: delete_pull_request_comment
    description: Delete a comment for good. To correct one, use update_pull_request_comment.
    toolset: pull_requests
    operation: DeletePullRequestComment
    example: {with: {commentId: cmt_00000000000000000000author}, returns: {status: completed}}

  - name: add_comment_reaction
    description: React to a pull request comment with an emoji. To answer in words, use reply_pull_request_review_thread.
    toolset: pull_requests
    operation: AddPullRequestCommentReaction
    destructive: false
    params:
      - &emoji {emoji: {minLength: 1, maxLength: 32, description: The character itself.}}
    example: {with: {commentId: cmt_000000000000000000discount, emoji: 👍}, returns: {status: completed}}

  - name: remove_comment_reaction
    description: Withdraw your own reaction to a pull request comment.
    toolset: pull_requests
    operation: RemovePullRequestCommentReaction
    destructive: false
    confirm: true
    params: [*emoji]
    example: {with: {commentId: cmt_000000000000000000discount, emoji: 👍}, returns: {status: completed}}

  - name: update_label
    description: Rename, recolour or describe a repository's label; what you leave out stays.
    toolset: labels
    operation: UpdateLabel
    destructive: false
    params:
      - *label
      - newName: {to: name, trim: true, minLength: 1, maxLength: 50, description: ""}
      - color: {trimPrefix: "#", pattern: "^#?[0-9a-fA-F]{6}$", description: Six hex digits.}
      - *labelDescription
    result: label
    example: {with: {label: bug, color: "#00ff00"}, returns: {name: bug, color: 00ff00}}

  - name: delete_label
    description: Delete a label from a repository and all its pull requests. For one pull request, use remove_pull_request_label.
    toolset: labels
    operation: DeleteLabel
    params: [*label]
    example: {with: {label: needs review}, returns: {status: completed}}

  - name: rerun_checks
    description: Rerun one check run, or up to 20 failed ones of a pull request, commit or suite; give one target.
    toolset: [default, checks]
    destructive: false
    hook: true
    uses: [rerequestRun]
    mayUse: [getPullRequest, listCommitRuns, listSuiteRuns, resolving]
    params:
      - checkRunId: {type: string}
      - number: {type: integer, min: 1}
      - sha: {type: string}
      - checkSuiteId: {type: string}
    exactlyOne: [checkRunId, number, sha, checkSuiteId]
    result:
      - rerequested: {type: "object[]", shape: rerun}
      - skipped: {type: "object[]", shape: rerun}
      - note: {type: string}
      # Of the one run that checkRunId names.
      - id: {type: string}
      - name: {type: string}
      - status: {type: string}
      - rerequestedAt: {type: string}
    example: {with: {checkRunId: cr_0000000000000000000failing}, returns: {status: rerequested}}

  - name: list_check_run_annotations
    description: List a check run's findings by file and line. checks_read gives the id.
    toolset: checks
    operation: ListCheckRunAnnotations
    readonly: true
    params: [checkRunId: {description: ""}]
    result: annotations
    example:
      with: {checkRunId: cr_0000000000000000000failing}
      returns: {annotations: [{level: failure, path: test/discount.test.js, startLine: 6}]}

  - name: post_check_run
    description: Report a check run on a commit, as an installation. Posting the same keys and externalId again updates it.
    toolset: checks
    operation: PostCheckRun
    destructive: false
    params:
      - headSha: {description: Full SHA.}
      - baseSha: {minLength: 1, description: Only if the result depends on the base.}
      - checkSuite:
          description: ""
          fields: [&key {key: {description: The same on every attempt.}}, name: {description: ""}, &externalId {externalId: {description: Names this attempt.}}]
      - checkRun:
          description: ""
          fields:
            - *key
            - name: {description: ""}
            - *externalId
            - status: {enum: [queued, in_progress, failing, completed], description: ""}
            - conclusion: {description: Only when completed.}
            - externalUpdatedAt: {description: A post older than the last is ignored.}
            - detailsUrl: {description: ""}
            - title: {to: output.title, description: ""}
            - summary: {to: output.summary, description: ""}
            - text: {to: output.text, description: ""}
            - deadlineAt: {description: "Within 24 hours. A run still in progress then times out."}
            - isRerequestable: {description: "Only if your app answers Origin's rerun webhook; otherwise a rerun stays pending for ever."}
    result:
      - outcome
      - run: {from: checkRun, shape: [...checkRun, key, externalId, externalUpdatedAt, deadlineAt]}
      - suite: {from: checkSuite, shape: [id, name, key, externalId, headSha: sha, baseSha]}
    example:
      with:
        headSha: 8d4795acfa0b1aadd2febcf02dd6d19d22b93118
        checkSuite: {key: docs, name: Docs, externalId: build-1}
        checkRun: {key: links, name: Links, externalId: build-1, status: completed, conclusion: success, externalUpdatedAt: "2026-10-01T08:00:00Z"}
      returns: {outcome: created, run: {name: Links}}

  - name: update_repository
    description: Change a repository's settings; what you leave out stays. Give both merge methods or neither.
    toolset: admin
    operation: UpdateRepo
    hook: true
    params:
      - defaultBranch: {minLength: 1, description: ""}
      - visibility: {description: ""}
      - allowMergeCommit: {description: ""}
      - allowSquashMerge: {description: ""}
      - deleteBranchOnMerge: {description: ""}
    result: repository
    example: {with: {deleteBranchOnMerge: true}, returns: {deleteBranchOnMerge: true}}

  - name: create_ruleset
    description: Protect branches or tags with a new ruleset. To change one, use update_ruleset.
    toolset: admin
    operation: CreateRuleset
    destructive: false
    confirm: true
    hook: true
    params:
      - rulesetName: {to: name, minLength: 1, description: ""}
      - kind: {description: ""}
      - enforcement: {description: ""}
      - &rulesetDescription {description: {description: ""}}
      - &included {includedRefNames: {description: "Globs such as refs/heads/main, ~ALL or ~DEFAULT_BRANCH."}}
      - &excluded {excludedRefNames: {description: ""}}
      - &rules
        rules:
          description: ""
          fields:
            - ruleType:
                description: >-
                  For merge_branch: pull_request, require_status_checks, require_branch_up_to_date. Else: deletion,
                  non_fast_forward, block_direct_updates, block_merges, ref_name_pattern, required_linear_history.
            - parameters:
                description: >-
                  Such as {"requiredApprovingReviewCount":1} or {"requiredChecks":[{actorKind,actorId,groupKey,runKey?}]}.
                  Copy those ids from checks_read; they are not display names, and a wrong one is accepted but never matches.
      - &bypassActors
        bypassActors:
          description: Each names one user, group or app, by id.
          fields:
            - bypassMode: {description: ""}
            - user: {to: user.id, minLength: 1, description: ""}
            - group: {to: group.id, minLength: 1, description: ""}
            - app: {to: app.id, minLength: 1, description: ""}
    result: ruleset
    example:
      with:
        rulesetName: Keep releases
        kind: push_branch
        enforcement: active
        includedRefNames: [refs/heads/release/*]
        rules: [{ruleType: deletion}]
        bypassActors: [{bypassMode: always, group: grp_00000000000000000releasers}]
      returns: {name: Keep releases, bypassActors: [{kind: group}]}

  - name: update_ruleset
    description: Change a ruleset. What you leave out stays; a list that you give replaces the old one. get_ruleset shows it as it is.
    toolset: admin
    operation: UpdateRuleset
    hook: true
    uses: [getRuleset]
    params:
      - rulesetName: {to: name, required: false, description: ""}
      - kind: {required: false, description: ""}
      - enforcement: {required: false, description: ""}
      - *rulesetDescription
      - *included
      - *excluded
      - *rules
      - *bypassActors
    result: ruleset
    example:
      with: {rulesetId: rs_0000000000000000000history, enforcement: disabled}
      returns: {name: Keep history, enforcement: disabled}

  - name: delete_ruleset
    description: Delete a ruleset, and the protection that it gave. To pause one, use update_ruleset with enforcement disabled.
    toolset: admin
    operation: DeleteRuleset
    example: {with: {rulesetId: rs_0000000000000000000history}, returns: {status: completed}}

  - name: grant_repository_access
    description: Set the permission that one user, group or team group has on a repository, replacing its earlier grant. get_repository_access shows the grants.
    toolset: admin
    operation: UpsertRepositoryGrant
    params:
      - permission: {enum: [read, write, admin], description: ""}
      - &user {user: {to: user.id, minLength: 1, description: A user_ id.}}
      # The spec demands an email wherever a user appears; the id decides.
      - &email {email: {to: user.email, value: ""}}
      - &group {group: {to: group.id, minLength: 1, description: A grp_ id.}}
      - &teamGroup {teamGroup: {to: teamGroup.kind, description: ""}}
    exactlyOne: [user, group, teamGroup]
    result: grant
    example: {with: {user: user_000000000000000000releaser, permission: admin}, returns: {kind: user, permission: admin}}

  - name: revoke_repository_access
    description: Remove one user's, group's or team group's grant on a repository. Access inherited from the namespace stays; get_repository_access shows it.
    toolset: admin
    operation: DeleteRepositoryGrant
    params: [*user, *email, *group, *teamGroup]
    exactlyOne: [user, group, teamGroup]
    example: {with: {user: user_000000000000000000reviewer}, returns: {status: completed}}

  - name: get_collaborator_permission
    description: Get what one user may do in a repository, counting every grant. For everyone's, use get_repository_access.
    toolset: admin
    operation: GetRepositoryCollaboratorPermission
    readonly: true
    params:
      - userId: {description: A user_ id.}
    result: [user: {shape: user}, permission]
    example: {with: {userId: user_000000000000000000reviewer}, returns: {permission: write}}

  - name: get_rate_limit
    description: Get the points left in your budget for this minute. It costs none.
    toolset: admin
    operation: GetRateLimit
    readonly: true
    unscoped: true
    result: rateLimit
    example: {returns: {limit: 600}}
