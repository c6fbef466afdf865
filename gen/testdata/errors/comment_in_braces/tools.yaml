tools:
  - name: list_labels
    description: List labels.
    operation: ListLabels
    params:
      - state: {description: As in PR #1.}
    result: [nextPageToken]
