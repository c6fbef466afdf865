params:
  -
  -
tools: []
