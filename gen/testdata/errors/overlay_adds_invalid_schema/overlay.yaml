overlay: 1.0.0
info: {title: Corrections, version: "1"}
actions:
  - target: $.components.schemas.Style.properties
    update:
      shade: {type: text}
