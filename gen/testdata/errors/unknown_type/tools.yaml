tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    hook: true
    params:
      - prefix: {type: str}
    result:
      - total: {type: int}
