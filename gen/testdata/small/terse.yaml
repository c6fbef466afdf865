---
# The same as tools.yaml, with comments, anchors, merge keys and flow style.
"rename": {ownerSlug: owner, repoName: 'name'}
repository: {name: [repoName], owner: [ownerSlug]}

tools:
- name: list_labels # A comment.
  readonly: True
  description: >-
    List the labels,
    in any script (ラベル).
  operation: OriginService_ListLabels
  result: [labels: {shape: &label [id, title]}]
- &create
  name: create_label
  description: "Add a label."
  operation: CreateLabel
  destructive: false
  params: [title: {maxLength: 0x32}, state: {map: {NEW: draft}}, style: {fields: [color]}]
  result: *label
- {<<: *create, name: copy_label, description: Add a label like another.}
...
