overlay: 1.0.0
info: {title: What the file of 2026-08-19 needs, version: "1"}
actions:
  - description: Two routes have one operationId.
    target: $.paths['/v1/origin/repos/{identifier.ownerSlug}/{identifier.name}/git/matching-refs/{ref}'].get
    update: {operationId: OriginService_ListMatchingGitRefs_2}
