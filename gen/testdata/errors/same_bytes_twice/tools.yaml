tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    result:
      - style
      - color: style.color
      - parent: [id]
      - orphan: {present: parent.parent}
