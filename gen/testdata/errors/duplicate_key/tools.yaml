tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    readonly: true
    readonly: false
