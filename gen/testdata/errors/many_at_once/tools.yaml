toolsets:
  labels: Labels.
tools:
  - name: list_labels
    description: Does a thing.
    operation: ListLabels
    readonly: true
    toolset: label
    summary: Lists.
    params:
      - stat
    result:
      - labels: [titel]
  - name: list_labels
    description: Does a thing.
    operation: CreateLabel
    readonly: true
    params:
      - weight: {default: x}
  - name: some_tool
    description: Does a thing.
    operation: DeleteLabel
    confirm: false
