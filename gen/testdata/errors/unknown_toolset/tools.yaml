toolsets:
  labels: Labels.
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    toolset: lables
