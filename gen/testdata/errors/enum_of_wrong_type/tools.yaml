tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title: {enum: [1, a, a]}
      - weight: {enum: [1, 2]}
      - state: {enum: [drafted]}
