# Options that the real manifest does not combine. The test appends an entry for
# every operation.
shapes:
  tree: [label, children: {shape: tree, write: nonEmpty}]
tools:
  - name: thing_with_options
    description: Rename, default, map and constant.
    operation: UpdateThing
    params:
      - which: path.name
      - title: {to: body.name, default: untitled}
      - size: {default: 0x10}
      - weight: {default: .5}
      - done: {value: false}
      - state: {map: {UP: open, DOWN: closed}}
      - baseName: {to: base.name, prepend: base/}
    result:
      - size
      - open: {from: state, equals: open}
      - state: &states {map: {open: up}}
      - mood: {from: state, <<: *states, otherwise: unknown}
      - tagCount: {count: tags}
      - based: {present: base}
      - baseId: base.id

  - name: trees_with_options
    description: Two lists of fields that start alike.
    operation: PutTree
    params:
      - label
      - left: {fields: [&label label]}
      - children: {fields: [*label, note: graft.note]}
    result: tree

  - name: thing_views
    description: A parameter that one view needs, and another can do without.
    views:
      delete:
        operation: DeleteThing
        params: [reason, force: {required: true}]
      update:
        operation: UpdateThing
        params: [reason: body.name, name: path.name, size: {value: 1}, force: done]
        result: [name]

  - name: pages_with_options
    description: A cut.
    operation: ListPages
    readonly: true
    result:
      - names: {from: things.name, limit: 1, rest: Ask for more.}
