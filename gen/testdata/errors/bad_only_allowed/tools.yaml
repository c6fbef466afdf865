tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    result:
      - labels: {shape: [id, weight], onlyAllowed: weight}
  - name: search_labels
    description: Does a thing.
    operation: SearchLabels
    result:
      - page: {from: ., shape: [labels: {shape: [id], onlyAllowed: id}]}
