# What the published spec leaves out or has not caught up with. Additions test
# for their own absence, so a newer spec that has them needs no edit here;
# `make spec-update` lists the actions that no longer change anything.
overlay: 1.0.0
x-speakeasy-jsonpath: rfc9535
info:
  title: Corrections to the Origin API spec
  version: "2026-11-09"
actions:
  # Changes to the API after 2026-10-14.

  - description: ListCommits takes path.
    target: $.paths.*[?@.operationId == 'OriginService_ListCommits' && !@.parameters[?@.name == 'path']]
    update:
      parameters:
        - name: path
          in: query
          description: Keeps commits that touch this file or directory. A `..` segment is refused.
          schema: {type: string}

  - description: ListPullRequests takes mergeCommitShas.
    target: $.paths.*[?@.operationId == 'OriginService_ListPullRequests' && !@.parameters[?@.name == 'mergeCommitShas']]
    update:
      parameters:
        - name: mergeCommitShas
          in: query
          description: Keeps pull requests merged as one of these commits, at most 100. Needs state merged or all.
          schema: {type: array, items: {type: string}}

  - description: ListPullRequests takes mergedSince.
    target: $.paths.*[?@.operationId == 'OriginService_ListPullRequests' && !@.parameters[?@.name == 'mergedSince']]
    update:
      parameters:
        - name: mergedSince
          in: query
          description: Earliest merge time, inclusive, in RFC 3339. Needs state merged or all.
          schema: {type: string}

  - description: ListPullRequests takes mergedUntil.
    target: $.paths.*[?@.operationId == 'OriginService_ListPullRequests' && !@.parameters[?@.name == 'mergedUntil']]
    update:
      parameters:
        - name: mergedUntil
          in: query
          description: Latest merge time, inclusive, in RFC 3339. Needs state merged or all.
          schema: {type: string}

  - description: CreateRepo accepts an installation that covers all repositories.
    target: $.paths.*[?@.operationId == 'OriginService_CreateRepo' && !@['x-origin-scopes'].tokenTypes[?@ == 'installation']]
    update:
      x-origin-scopes:
        tokenTypes: [installation]

  - description: A ruleset's bypass actor can be a group, which replaces team.
    target: $.components.schemas['RulesetBypassActor','RulesetBypassActorInput'][?@.bypassMode && !@.group]
    update:
      group:
        $ref: '#/components/schemas/OriginGroup'

  - description: Requested reviewers come as one list, of which users and groups are deprecated parts.
    target: $.components.schemas[?@.properties.users.items['$ref'] && @.properties.groups && !@.properties.reviewers].properties
    update:
      reviewers:
        type: array
        description: Everyone who is asked to review.
        items:
          $ref: '#/components/schemas/PullRequestRequestedReviewer'

  - description: A requested reviewer can be a service account.
    target: $.components.schemas.PullRequestRequestedReviewer[?@.user && !@.serviceAccount]
    update:
      serviceAccount:
        $ref: '#/components/schemas/OriginServiceAccountActor'

  - description: A merge can be queued.
    target: $.components.schemas.MergePullRequestResponse[?@.mergedPullNumbers && !@.queuedPullNumbers]
    update:
      queuedPullNumbers:
        type: array
        readOnly: true
        description: What this call put in a merge queue, and has not merged yet.
        items: {type: string}

  - description: A pull request's files come with narrowedToOwnChanges.
    target: $.components.schemas.ListPullRequestFilesResponse[?@.files && !@.narrowedToOwnChanges]
    update:
      narrowedToOwnChanges: {type: boolean, readOnly: true}

  # 64-bit integers travel as strings, which the spec does not mark.

  - description: A pull request's number in a path is a 64-bit integer.
    target: $.paths.*.*.parameters[?@.name == 'pullNumber'].schema
    update: {format: int64}

  - description: Pull request and version numbers are 64-bit integers.
    target: $.components.schemas['PullRequest','PullRequestReference','PullRequestVersion','PullRequestVersionReference','ParentPullRequestSelector'].properties.number
    update: {format: int64}

  - description: A version number in a request is a 64-bit integer.
    target: $.paths.*.*.requestBody.content.*.schema.properties.versionNumber
    update: {format: int64}

  - description: The numbers of merged and queued pull requests are 64-bit integers.
    target: $.components.schemas.MergePullRequestResponse.properties['mergedPullNumbers','queuedPullNumbers'].items
    update: {format: int64}

  - description: A file's size is a 64-bit integer.
    target: $.components.schemas.Content.properties.size
    update: {format: int64}

  # How values really travel.

  - description: A git ref in a path keeps its slashes.
    target: $.paths.*.*.parameters[?@.in == 'path' && @.name == 'ref' && !@['x-path-value']]
    update: {x-path-value: segments}

  - description: Matching refs are asked for by their start, which may end in a slash.
    target: $.paths.*[?@.operationId == 'OriginService_ListMatchingGitRefs' || @.operationId == 'OriginService_ListMatchingGitRefs_2'].parameters[?@.in == 'path' && @.name == 'ref']
    update: {x-path-value: prefix}

  - description: Label names and emoji in a path are free text.
    target: $.paths.*.*.parameters[?@.in == 'path' && (@.name == 'labelName' || @.name == 'emoji')]
    update: {x-path-value: text}

  - description: Matching refs may come as a bare array.
    target: $.components.schemas.ListMatchingGitRefsResponse
    update: {x-bare-array: refs}

  - description: The tarball routes answer with an archive.
    target: $.paths.*[?@.operationId == 'OriginService_GetRepoTarball' || @.operationId == 'OriginService_GetRepoTarball_2'].responses['200'].content
    update:
      application/gzip:
        schema: {type: string, format: binary}

  - description: The tarball routes do not answer with JSON.
    target: $.paths.*[?@.operationId == 'OriginService_GetRepoTarball' || @.operationId == 'OriginService_GetRepoTarball_2'].responses['200'].content['application/json']
    remove: true

  # What a request costs, where that is not 1 point for a read and 5 for a write.

  - description: Grep and the reads that compute a diff cost 5 points.
    target: $.paths.*[?@.operationId == 'OriginService_GrepContents' || @.operationId == 'OriginService_GetCommit' || @.operationId == 'OriginService_ListCommitFiles' || @.operationId == 'OriginService_ListComparisonFiles' || @.operationId == 'OriginService_ListPullRequestFiles']
    update: {x-origin-points: 5}

  - description: Making a repository, a commit or a merge, and judging a merge, cost 10 points.
    target: $.paths.*[?@.operationId == 'OriginService_CreateRepo' || @.operationId == 'OriginService_CreateCommitFromFiles' || @.operationId == 'OriginService_MergePullRequest' || @.operationId == 'OriginService_GetPullRequestMergeability']
    update: {x-origin-points: 10}

  # Replies that cannot change once the named parameter is a full SHA, and so may be cached.

  - description: Git objects and history are fixed by sha.
    target: $.paths.*[?@.operationId == 'OriginService_GetBlob' || @.operationId == 'OriginService_GetTree' || @.operationId == 'OriginService_GetCommit' || @.operationId == 'OriginService_ListCommitFiles' || @.operationId == 'OriginService_ListCommits']
    update: {x-origin-revision: sha}

  - description: Contents are fixed by ref.
    target: $.paths.*[?@.operationId == 'OriginService_GetContents' || @.operationId == 'OriginService_BatchGetContents' || @.operationId == 'OriginService_GrepContents']
    update: {x-origin-revision: ref}

  - description: A comparison is fixed by basehead.
    target: $.paths.*[?@.operationId == 'OriginService_CompareCommits' || @.operationId == 'OriginService_ListComparisonFiles']
    update: {x-origin-revision: basehead}
