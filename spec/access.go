package spec

import (
	"encoding/json"

	"github.com/getkin/kin-openapi/openapi3"
)

// AccessKey is the extension that says who may call an operation.
const AccessKey = "x-origin-scopes"

// Access is an operation's [AccessKey]. It is zero if the operation has none.
type Access struct {
	TokenTypes, Scopes, InstallationScopes []string
	// Ambient says that every accepted credential has the scopes.
	Ambient bool
}

// AccessOf reads who may call an operation.
func AccessOf(operation *openapi3.Operation) (access Access, err error) {
	data, _ := json.Marshal(operation.Extensions[AccessKey]) // It came from JSON.
	err = json.Unmarshal(data, &access)
	return access, err
}
