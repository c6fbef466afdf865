tools:
  - name: labels
    description: Does a thing.
    views:
      active: {operation: ListLabels, hook: true, params: [state: {hidden: true}]}
      all: {operation: ListLabels}
