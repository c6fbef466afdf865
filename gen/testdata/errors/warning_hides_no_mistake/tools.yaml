shapes:
  tally: [total]
tools:
  - name: count
    description: Count PR #1 labels.
    hook: true
    result: tally
