calls:
  list: {operation: ListLabels}
tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    uses: [list]
    image: true
    params:
      - title: {hidden: true}
      - dryRun: {type: boolean}
    result:
      - summary: {type: string}
