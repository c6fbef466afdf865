version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      # Imports run downward: docs/architecture.md has the order.
      rules:
        server:
          files: ["**/internal/server/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/server, origin-mcp/internal/auth, origin-mcp/internal/mcp, origin-mcp/internal/hooks, origin-mcp/internal/repo, origin-mcp/generated, origin-mcp/internal/tool, origin-mcp/internal/git, origin-mcp/internal/origin, origin-mcp/internal/edit, origin-mcp/internal/wire, origin-mcp/internal/fault]
        auth:
          files: ["**/internal/auth/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/auth, origin-mcp/internal/tool, origin-mcp/internal/origin, origin-mcp/internal/wire, origin-mcp/internal/fault]
        mcp:
          files: ["**/internal/mcp/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/mcp, origin-mcp/internal/wire, origin-mcp/internal/fault]
        hooks:
          files: ["**/internal/hooks/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/hooks, origin-mcp/internal/repo, origin-mcp/generated, origin-mcp/internal/tool, origin-mcp/internal/git, origin-mcp/internal/origin, origin-mcp/internal/edit, origin-mcp/internal/wire, origin-mcp/internal/fault]
        repo:
          files: ["**/internal/repo/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/repo, origin-mcp/generated, origin-mcp/internal/tool, origin-mcp/internal/git, origin-mcp/internal/origin, origin-mcp/internal/edit, origin-mcp/internal/wire, origin-mcp/internal/fault]
        tool:
          files: ["**/internal/tool/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/tool, origin-mcp/internal/origin, origin-mcp/internal/edit, origin-mcp/internal/wire, origin-mcp/internal/fault]
        git:
          files: ["**/internal/git/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/git, origin-mcp/internal/edit, origin-mcp/internal/wire, origin-mcp/internal/fault]
        origin:
          files: ["**/internal/origin/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/origin, origin-mcp/internal/wire, origin-mcp/internal/fault]
        edit:
          files: ["**/internal/edit/**", "!$test"]
          list-mode: lax
          deny: [{pkg: origin-mcp, desc: imports run downward}]
          allow: [origin-mcp/internal/edit]
        base:
          files: ["**/internal/wire/**", "**/internal/fault/**", "!$test"]
          deny: [{pkg: origin-mcp, desc: these import nothing of ours}]
        cli:
          files: ["**/internal/cli/**", "**/cmd/origin-mcp/**", "!$test"]
          deny: [{pkg: origin-mcp/internal/sandbox, desc: the product holds no sandbox}, {pkg: origin-mcp/internal/test, desc: the product holds no tests}]
        gen:
          files: ["**/gen/**", "!$test"]
          deny: [{pkg: origin-mcp/generated, desc: the compiler must build without its output}]
    misspell:
      # Origin and MCP spell it so.
      ignore-rules: [cancelled]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    generated: strict
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [origin-mcp]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
