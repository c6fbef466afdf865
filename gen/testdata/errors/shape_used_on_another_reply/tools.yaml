shapes:
  label: [title]
  tally: [total: {type: integer}, id]
tools:
  - {name: create_label, description: Add a label., operation: CreateLabel, result: label}
  - {name: list_labels, description: List labels., operation: ListLabels, result: label}
  - {name: a, description: Count., hook: true, result: [...tally]}
  - {name: b, description: Count., hook: true, result: [...tally]}
  - {name: c, description: Count., hook: true, result: [...tally]}
  - {name: d, description: Count., hook: true, result: [...tally]}
