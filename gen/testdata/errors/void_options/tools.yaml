tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    hook: true
    params:
      - title: {value: fixed, maxLength: 9}
      - state: {trim: true}
      - weight: {clamp: true}
      - tags: {default: a, keepEmpty: true}
      - style: {hidden: true, required: true}
      - note: {type: string, required: true, default: none}
      - mode: {type: string, prepend: x}
