tools:
  - name: delete_labels
    description: Does a thing.
    operation: DeleteLabels
    result: [id]
