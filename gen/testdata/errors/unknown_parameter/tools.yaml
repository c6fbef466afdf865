tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - titel
      - color: style.colour
      - size: weight.size
    atLeastOne: [titel, color]
