tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    hook: yes
    scopes: labels:write
    params:
      - title: {maxLength: long}
      - {state: {}, weight: {}}
      - note: {type: [string]}
    result:
      - id: {from: {a: b}}
