tools:
  - name: list_labels
    description: " "
    operation: ListLabels
