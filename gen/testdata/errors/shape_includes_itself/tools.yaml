shapes:
  label: [id, parent: [...label]]
tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    result: label
