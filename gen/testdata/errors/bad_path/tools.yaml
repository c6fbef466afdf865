tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    result:
      - styles: {from: [labels.style, nextPageToken]}
      - either: {from: [nextPageToken, labels]}
      - length: {count: nextPageToken}
      - last: {from: nextPageToken, equals: ""}
