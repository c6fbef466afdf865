shapes:
  identity: [id]
tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    result: identity
  - name: some_tool
    description: Does a thing.
    operation: GetApp
    result: identity
