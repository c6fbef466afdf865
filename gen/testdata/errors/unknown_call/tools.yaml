calls:
  listLabels: {operation: ListLabels}
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    hook: true
    uses: [getLabels]
    mayUse: [listLabels, listLabels]
