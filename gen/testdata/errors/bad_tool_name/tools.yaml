tools:
  - name: list labels
    description: Does a thing.
    operation: ListLabels
  - name: 2nd
    description: Does a thing.
    operation: ListLabels
  - name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
    description: Does a thing.
    operation: ListLabels
  - name: aux
    description: Does a thing.
    operation: ListLabels
