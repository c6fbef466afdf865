barred:
  DeleteLabels: it cannot be undone
calls:
  wipe: {operation: DeleteLabels}
tools:
  - name: delete_labels
    description: Does a thing.
    operation: DeleteLabels
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    hook: true
    mayUse: [wipe]
