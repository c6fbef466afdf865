# Checks of MCP 2026-07-28 that fail for want of a fixture. The run also fails
# if one of these starts to pass.
server:
  # These call the diagnostic tool test_missing_capability.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  # This calls test_streaming_elicitation.
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  # This calls test_logging_tool.
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # These list prompts and resources, of which the server declares and has none.
  - caching:sep-2549-prompts-list-caching-hints
  - caching:sep-2549-resources-list-caching-hints
  - caching:sep-2549-resources-templates-list-caching-hints
