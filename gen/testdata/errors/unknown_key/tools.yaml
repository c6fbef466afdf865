toolset: {}
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    readOnly: true
    cache: forever
