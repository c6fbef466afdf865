calls:
  labels: {operation: ListLabels}
groups:
  labels: [lables]
tools:
  - name: count
    description: Count.
    hook: true
    params: [colour]
    result: [total]
