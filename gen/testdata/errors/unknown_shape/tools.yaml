shapes:
  label: [id]
  page: [nextPageToken]
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    result:
      - labels: {shape: lable}
      - ...paging
    hook: true
