tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
  - name: List_Labels
    description: Does a thing.
    operation: ListLabels
