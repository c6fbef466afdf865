package main

import (
	"encoding/json"
	"io"
	"text/template"

	"origin-mcp/internal/sandbox"
)

var banner = template.Must(template.New("").Parse(`A local Origin is running. Ctrl-C stops it and deletes its data.

  MCP       {{.URL}}/mcp (and /mcp/readonly)
  REST API  {{.URL}}/v1/origin
  git       {{.URL}}/git/OWNER/NAME.git (user x-access-token, with a token as the password)
  API key   {{.APIKey}} (--json gives tokens of every kind, and the app's key)

Paste this into an MCP client's configuration:

  {"mcpServers":{"origin":{"type":"http","url":"{{.URL}}/mcp"{{if not .OAuth}},"headers":{"Authorization":"Bearer {{.APIKey}}"}{{end}}}}}

Then {{if .OAuth}}sign in as author, and {{end}}ask it to fix pull request 1 of acme/web and merge it.
`))

// announce tells a person, or with asJSON a program, how to use the sandbox.
func announce(w io.Writer, info sandbox.Info, asJSON, oauth bool) error {
	if asJSON {
		return json.NewEncoder(w).Encode(info)
	}
	return banner.Execute(w, struct {
		sandbox.Info
		OAuth bool
	}{info, oauth})
}
