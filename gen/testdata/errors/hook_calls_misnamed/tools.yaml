calls:
  list: {operation: ListLabels}
groups:
  early: [late]
  late: [list, late]
tools:
  - name: count
    description: Count.
    hook: true
    uses: [list, CreateLabel, git.fech]
    params: [stat]
    result: [total: {type: integer}]
  - name: without_hook
    description: Count.
    uses: [list]
    result: [total: {type: integer}]
