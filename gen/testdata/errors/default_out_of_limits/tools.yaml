tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title: {maxLength: 3, default: untitled}
      - weight: {min: 1, default: 0}
      - state: {default: activ}
