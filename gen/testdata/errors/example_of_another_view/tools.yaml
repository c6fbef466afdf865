tools:
  - name: labels
    description: List labels, or add one.
    views:
      list: {operation: ListLabels, params: [], example: {with: {ownerSlug: acme, repoName: web, title: Bug}}}
      add: {operation: CreateLabel, params: [title], example: {with: {ownerSlug: acme, repoName: web, title: Bug, view: list}}}
