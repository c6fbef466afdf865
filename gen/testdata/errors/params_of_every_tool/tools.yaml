params:
  - state: {to: status}
  - pageSize: {max: 100}
  - pageSize: {max: 50}
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
