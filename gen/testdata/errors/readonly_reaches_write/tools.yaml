calls:
  wipe: {operation: DeleteLabels}
tools:
  - name: search_labels
    description: Does a thing.
    operation: SearchLabels
    readonly: true
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    readonly: true
    hook: true
    mayUse: [wipe]
  - {name: create_label, description: Does a thing., operation: CreateLabel, readonly: true}
