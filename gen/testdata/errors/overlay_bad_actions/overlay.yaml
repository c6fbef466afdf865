overlay: 1.0.0
info: {title: Corrections, version: "1"}
actions:
  - target: $.info
    updte: {title: New}
  - target: $.paths[?@.get ==]
    remove: true
  - target: $.info
