repository: {owner: [ownerSlug]}
tools:
  - name: search_labels
    description: Does a thing.
    operation: SearchLabels
    hook: true
    params:
      - org: {type: string, repository: owner}
      - weight: {repository: id}
      - id: {type: integer, repository: name}
      - ownerSlug: {repository: name}
