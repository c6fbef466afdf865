tools:
  - name: list_labels
    descripton: Does a thing.
    operaton: ListLabels
    hok: true
    params:
      - prefix: {typ: string}
