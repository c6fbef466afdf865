repository: {owner: [ownerSlug]}
tools:
  - name: search_labels
    description: Does a thing.
    operation: SearchLabels
    hook: true
    params:
      - ownerSlug
      - org: {type: string, repository: owner}
