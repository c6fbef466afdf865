rename:
  ownerSlug: owner
  repoName: name
tools: []
