tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    views:
      list: {operation: ListLabels}
      other: {hook: true}
