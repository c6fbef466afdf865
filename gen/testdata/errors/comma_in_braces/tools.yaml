tools:
  - name: list_labels
    description: List labels.
    operation: ListLabels
    params:
      - state: {description: Active, archived, or both., required: true}
