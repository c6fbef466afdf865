info: {title: Corrections, version: "1"}
actions:
  - {target: $.info, update: {title: New}}
