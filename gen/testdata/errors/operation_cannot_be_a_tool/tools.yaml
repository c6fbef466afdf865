tools:
  - name: some_tool
    description: Does a thing.
    operation: GetArchive
