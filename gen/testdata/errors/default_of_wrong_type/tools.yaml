tools:
  - name: create_label
    description: Does a thing.
    operation: CreateLabel
    params:
      - title: {default: 5}
      - weight: {default: heavy}
      - color: {to: style.color, value: true}
      - bold: {to: style.bold, default: "yes"}
