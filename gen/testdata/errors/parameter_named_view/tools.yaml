tools:
  - name: labels
    description: Does a thing.
    views:
      list:
        operation: ListLabels
        params: [view: state]
