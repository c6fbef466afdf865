calls:
  create:
    operation: CreateLabel
    params: [title: {default: untitled}]
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
