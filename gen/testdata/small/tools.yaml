rename:
  ownerSlug: owner
  repoName: name
repository:
  owner:
    - ownerSlug
  name:
    - repoName
tools:
  - name: list_labels
    description: List the labels, in any script (ラベル).
    operation: ListLabels
    readonly: true
    result:
      - labels:
          - id
          - title
  - name: create_label
    description: Add a label.
    operation: CreateLabel
    destructive: false
    params:
      - title:
          maxLength: 50
      - state:
          map:
            NEW: draft
      - style:
          fields:
            - color
    result:
      - id
      - title
  - name: copy_label
    description: Add a label like another.
    operation: CreateLabel
    destructive: false
    params:
      - title:
          maxLength: 50
      - state:
          map:
            NEW: draft
      - style:
          fields:
            - color
    result:
      - id
      - title
