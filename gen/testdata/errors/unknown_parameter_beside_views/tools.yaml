tools:
  - name: labels
    description: Does a thing.
    params: [stat]
    views:
      list: {operation: ListLabels}
      delete: {operation: DeleteLabels}
