// Command driver runs generated tools for the compiler's tests, against the stub
// whose address is its argument. It answers each call on standard input with a
// line on standard output.
package main

import (
	"context"
	"encoding/json"
	"log"
	"net/http"
	"os"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/test/tooltest"
	"origin-mcp/internal/tool"
)

func main() {
	client, err := origin.New(origin.Config{URL: os.Args[1], Transport: new(http.Transport)})
	if err != nil {
		log.Fatal(err)
	}
	byName := map[string]tool.Tool{}
	for _, t := range tools.All(nil) {
		byName[t.Name] = t
	}
	for calls := json.NewDecoder(os.Stdin); calls.More(); {
		var request struct {
			Tool      string
			Arguments json.RawMessage
		}
		if err := calls.Decode(&request); err != nil {
			log.Fatal(err)
		}
		target := byName[request.Tool]
		result, err := tooltest.Run(context.Background(), &target, client, request.Arguments)
		response := struct{ Result, Error string }{Result: string(result)}
		if err != nil {
			response.Error = err.Error()
		}
		if err := json.NewEncoder(os.Stdout).Encode(response); err != nil {
			log.Fatal(err)
		}
	}
}
