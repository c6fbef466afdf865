shapes:
  label: [id]
tools:
  - name: delete_labels
    description: Does a thing.
    operation: DeleteLabels
    hook: true
    result:
      - kept: {type: object, shape: label}
