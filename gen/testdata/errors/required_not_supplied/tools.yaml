tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - state
      - bold: style.bold
