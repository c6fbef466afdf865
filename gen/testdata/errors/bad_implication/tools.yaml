tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title: {implies: {state: gone, weight: heavy}}
      - state
      - weight
