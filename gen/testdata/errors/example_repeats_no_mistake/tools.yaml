tools:
  - name: create_label
    description: Add a label.
    operation: CreateLabel
    params: [title, wieght]
    result: [titel]
    example: {with: {ownerSlug: acme, repoName: web, title: Bug, weight: 1}, returns: {title: Bug}}
