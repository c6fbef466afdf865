shapes:
  common: [weight]
tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    hook: true
    result:
      - id: {otherwise: none}
      - title: {from: title, present: title}
      - extra: {write: always}
      - summary: {type: string, trimPrefix: x}
      - ...common: {write: always}
