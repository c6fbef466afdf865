  - name: released_drift
    description: Tell how many commits a branch is ahead of and behind the default branch.
    operation: CompareCommits
    readonly: true
    hook: true
    uses: [getRepository]
    params:
      - branch: {type: string, required: true, minLength: 1}
      - basehead: {hidden: true}
    result:
      - aheadBy
      - behindBy
      - defaultBranch: {type: string}
