tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title
      - weight: {default: 9223372036854775808}
