package oauth

import (
	"encoding/json"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/auth/oauth/client"
)

const (
	// maxClientID leaves room for the rest of an authorization request's URL.
	maxClientID = 2048
	// registrationLife is in effect for ever: few clients would register again.
	registrationLife = 100 * 365 * 24 * time.Hour
)

// A registration is sealed as its client's ID, so there is nothing to store.
type registration = client.Metadata

var errUnknownClient = &problem{http.StatusUnauthorized, "invalid_client",
	"This server does not know the client. Remove the server from your client and add it again."}

// register serves RFC 7591. It grants what this server has, whatever was asked.
func (s *Server) register(c echo.Context) error {
	var asked registration
	if json.NewDecoder(http.MaxBytesReader(c.Response(), c.Request().Body, maxBody)).Decode(&asked) != nil {
		return refuse("invalid_client_metadata", "The body must be a JSON object of client metadata, of at most %d KiB.", maxBody>>10)
	}
	if len(asked.RedirectURIs) == 0 {
		return refuse("invalid_redirect_uri", "redirect_uris is required.")
	}
	for i, address := range asked.RedirectURIs {
		if _, err := client.ParseRedirect(address); err != nil {
			return refuse("invalid_redirect_uri", "redirect_uris[%d] %v.", i, err)
		}
	}
	asked.Name = asked.DisplayName()
	id := clientID.seal(s.sealer, asked, registrationLife)
	if len(id) > maxClientID {
		return refuse("invalid_client_metadata", "redirect_uris are too long together: register fewer.")
	}
	return c.JSON(http.StatusCreated, echo.Map{
		"client_id":                  id,
		"client_id_issued_at":        time.Now().Unix(),
		"client_name":                asked.Name,
		"redirect_uris":              asked.RedirectURIs,
		"grant_types":                grantTypes,
		"response_types":             responseTypes,
		"token_endpoint_auth_method": "none",
	})
}

// findClient returns the metadata of a registered client, or of one with a document.
func (s *Server) findClient(r *http.Request, id string) (client.Metadata, error) {
	if s.config.Documents != nil && client.HasDocument(id) {
		metadata, err := s.config.Documents.Get(r.Context(), id, r.RemoteAddr)
		if err != nil {
			return metadata, refuse("invalid_client", "The client's metadata document cannot be used: %v.", err)
		}
		return metadata, nil
	}
	metadata, ok := clientID.open(s.sealer, id)
	if !ok {
		return metadata, refuse(errUnknownClient.Code, "%v", errUnknownClient) // A page's 401 would need a challenge.
	}
	return metadata, nil
}
