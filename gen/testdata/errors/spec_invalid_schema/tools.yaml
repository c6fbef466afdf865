tools:
  - {name: getlabel, description: Text., operation: GetLabel}
