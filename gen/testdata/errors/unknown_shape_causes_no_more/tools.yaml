shapes:
  label: [id]
tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    result: lable
  - name: delete_labels
    description: Does a thing.
    operation: DeleteLabels
    hook: true
    result:
      - kept: {type: object, shape: label}
