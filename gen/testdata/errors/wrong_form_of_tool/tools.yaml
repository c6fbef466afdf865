tools:
  - list_labels
  - name: [a]
    description:
    operation: [ListLabels]
