tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    result:
      - labels: {limit: 5}
  - name: search_labels
    description: Does a thing.
    operation: SearchLabels
    result:
      - labels: {limit: 0, rest: None.}
  - name: third
    description: Does a thing.
    operation: ListLabels
    result:
      - truncated: nextPageToken
      - labels: {limit: 5, rest: None.}
