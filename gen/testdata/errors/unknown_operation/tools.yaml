tools:
  - name: some_tool
    description: Does a thing.
    operation: ListLabel
    params: [state]
    result: labels
  - name: other
    description: Does a thing.
    operation: OriginService_CreateLable
shapes:
  labels: [labels: {shape: label}]
  label: [id]
