overlay: 1.0.0
info: {title: Corrections, version: "1"}
actions:
  - description: The API has a longer title.
    target: $.info
    update: {title: A made-up API}
