calls:
  create: {operation: CreateLabel}
tools:
  - name: delete_labels
    description: Does a thing.
    operation: DeleteLabels
    scopes: [labels:read]
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    scopes: []
    hook: true
    uses: [create]
