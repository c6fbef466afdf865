toolsets:
  all: Everything.
tools:
  - name: labels
    description: Does a thing.
    views:
      all of them:
        operation: ListLabels
        params: [the state: state]
