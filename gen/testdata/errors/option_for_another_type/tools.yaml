tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title: {min: 1}
      - weight: {trim: true}
      - state: {maxItems: 2}
      - tags: {fields: [a]}
    result:
      - id: {limit: 1, rest: None.}
      - weight: {map: {a: b}}
      - title: [a]
