tools:
  - {name: geta, description: Text., operation: GetA}
