tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    hook: true
    params:
      - title
      - style: {fields: [color: {implies: {bold: x}}]}
      - anchor: {type: object, fields: [line]}
      - size: {type: integer, fields: [a: {type: string}]}
