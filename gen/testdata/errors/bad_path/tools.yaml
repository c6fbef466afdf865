tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    result:
      - styles: labels.style
      - either: {from: [nextPageToken, labels]}
      - length: {count: nextPageToken}
      - last: {from: nextPageToken, equals: ""}
