tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title
      - state: {implies: {wieght: heavy}}
      - weight
    exactlyOne: [state, wait]
