tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title
      - state: {implies: {title: x}}
      - weight
    exactlyOne: [title, state]
    atLeastOne: [weight, weight]
