package oauth

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

const (
	scopeRead  = "read"
	scopeWrite = "write"
)

func scopes(readOnly bool) []string {
	if readOnly {
		return []string{scopeRead}
	}
	return []string{scopeRead, scopeWrite}
}

// asksOnlyToRead reads a scope parameter. Clients add scopes of their own, such
// as offline_access, and those mean nothing here.
func asksOnlyToRead(scope string) bool {
	asked := strings.Fields(scope)
	return slices.Contains(asked, scopeRead) && !slices.Contains(asked, scopeWrite)
}

// endpoint returns the endpoint that a path names. The empty one is the whole server.
func (s *Server) endpoint(path string) (name string, readOnly, known bool) {
	name = strings.TrimSuffix(path, "/")
	readOnly, known = s.config.Endpoints[name]
	return name, readOnly || s.config.ReadOnly, known || name == ""
}

// resourceEndpoint returns the endpoint that a resource parameter names.
func (s *Server) resourceEndpoint(resource string) (name string, readOnly bool, _ *problem) {
	if resource == "" {
		return "", s.config.ReadOnly, nil
	}
	u, err := url.Parse(resource)
	if err == nil && WebOrigin(u) == s.config.PublicURL && u.Fragment == "" {
		if name, readOnly, known := s.endpoint(u.Path); known {
			return name, readOnly, nil
		}
	}
	return "", false, refuse("invalid_target", "The resource is not an MCP endpoint of %s.", s.config.PublicURL)
}

// Challenge returns the WWW-Authenticate header of a 401 from the endpoint at
// path. refused says that the request had a token.
func (s *Server) Challenge(path string, refused bool) string {
	_, readOnly, _ := s.endpoint(path)
	challenge := fmt.Sprintf("Bearer resource_metadata=%q, scope=%q", s.config.PublicURL+resourceMetadataPath+path, strings.Join(scopes(readOnly), " "))
	if refused {
		challenge += `, error="invalid_token"`
	}
	return challenge
}

// describeResource serves RFC 9728's document. It keeps the path as it was
// asked for, because clients compare it with the URL that their user typed.
func (s *Server) describeResource(c echo.Context) error {
	path := strings.TrimPrefix(c.Request().URL.Path, resourceMetadataPath)
	_, readOnly, known := s.endpoint(path)
	if !known {
		return &problem{http.StatusNotFound, "invalid_target", "There is no MCP endpoint at that path."}
	}
	return c.JSON(http.StatusOK, echo.Map{
		"resource":                 s.config.PublicURL + path,
		"resource_name":            "Origin",
		"authorization_servers":    []string{s.config.PublicURL},
		"scopes_supported":         scopes(readOnly),
		"bearer_methods_supported": []string{"header"},
	})
}

var (
	grantTypes    = []string{"authorization_code", "refresh_token"}
	responseTypes = []string{"code"}
)

// describeServer serves RFC 8414's document.
func (s *Server) describeServer(c echo.Context) error {
	issuer := s.config.PublicURL
	return c.JSON(http.StatusOK, echo.Map{
		"issuer":                 issuer,
		"authorization_endpoint": issuer + authorizePath,
		"token_endpoint":         issuer + tokenPath,
		"registration_endpoint":  issuer + registerPath,
		"revocation_endpoint":    issuer + revokePath,

		"scopes_supported":                               scopes(s.config.ReadOnly),
		"grant_types_supported":                          grantTypes,
		"response_types_supported":                       responseTypes,
		"response_modes_supported":                       []string{"query"},
		"code_challenge_methods_supported":               []string{"S256"},
		"token_endpoint_auth_methods_supported":          []string{"none"},
		"revocation_endpoint_auth_methods_supported":     []string{"none"},
		"client_id_metadata_document_supported":          s.config.Documents != nil,
		"authorization_response_iss_parameter_supported": true,
	})
}
