tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    result:
      - id: {write: sometimes}
