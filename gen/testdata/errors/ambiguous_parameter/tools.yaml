tools:
  - name: search_labels
    description: Does a thing.
    operation: SearchLabels
    params:
      - repoName
