groups:
  rewriting: [git.fetch, git.push]
tools:
  - name: peek
    description: Look.
    readonly: true
    hook: true
    mayUse: [rewriting]
    result: [sha: {type: string}]
