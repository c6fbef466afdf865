tools:
  - name: create_label
    description: Add a label.
    operation: CreateLabel
    example:
      with: {ownerSlug: acme, repoName: web, titel: Bug, weight: heavy, tags: [1], style: {bold: true}}
      returns: {style: {colour: red}, parent: [], extra: {any: thing}}
  - name: read
    description: Read labels.
    example: {with: {}}
    views:
      list: {operation: ListLabels, example: {ownerSlug: acme}}
