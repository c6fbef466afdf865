shapes:
  label: [id]
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
