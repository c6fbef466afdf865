calls:
  app: {operation: GetApp, result: [id]}
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    hook: true
    uses: [app]
