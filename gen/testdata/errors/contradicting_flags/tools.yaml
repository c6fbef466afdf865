tools:
  - name: delete_labels
    description: Does a thing.
    operation: DeleteLabels
    destructive: true
    confirm: false
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    confirm: false
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    readonly: true
    destructive: true
