shapes:
  label: [id, parent: {shape: label, write: always}]
tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    result: label
