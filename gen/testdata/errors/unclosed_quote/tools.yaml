tools:
  - name: list_labels
    description: "Never closed.
    operation: ListLabels
