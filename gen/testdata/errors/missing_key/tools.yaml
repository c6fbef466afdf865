tools:
  - description: Has no name.
    operation: ListLabels
  - name: no_description
    operation: ListLabels
  - name: no_operation
    description: Does nothing.
