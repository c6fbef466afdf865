tools:
  - name: list_labels
    description: Note: a colon needs quotes.
