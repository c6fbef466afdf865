tools:
  - name: labels
    description: Does a thing.
    views:
      create:
        operation: CreateLabel
        params: [title: {maxLength: 9}, state, weight]
      list:
        operation: ListLabels
        params: [state]
      search:
        operation: SearchLabels
        params: [weight, title: {to: body.repoName, maxLength: 5}]
