tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title: {minLength: 5, maxLength: 4}
      - weight: {min: 2, max: 1}
      - tags: {maxItems: 0}
