package origin

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"origin-mcp/internal/fault"
)

// foreign describes an answer that did not come from Origin's API, such as a
// gateway's error page, whose text is of no use to a caller.
func (a answer) foreign() *fault.Failure {
	failure := unreadable("Origin answered HTTP %d without one of its error bodies", a.status)
	switch a.status {
	case http.StatusTooManyRequests:
		failure.Code, failure.MayHaveApplied = fault.ResourceExhausted, false
		a.addRateLimit(failure)
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		failure.Code = fault.Unavailable
	}
	return failure
}

var repositoryPath = regexp.MustCompile(`/v1/origin/repos/([\w.-]{1,100})/([\w.-]{1,100})(?:[/:]|$)`)

// redirected describes a redirect. None is followed, since the guard has not
// seen where it leads.
func (c *Client) redirected(request *Request, response *http.Response) *fault.Failure {
	var to []string
	if location, err := response.Location(); err == nil {
		to = repositoryPath.FindStringSubmatch(location.Path)
	}
	if to == nil || request.Name == "" || strings.EqualFold(to[1], request.Owner) && strings.EqualFold(to[2], request.Name) {
		return unreadable("Origin answered with a redirect (HTTP %d), which is never followed; check --origin-url", response.StatusCode)
	}
	moved := fmt.Sprintf("%s/%s is now %s/%s", request.Owner, request.Name, to[1], to[2])
	if c.repos.Check(to[1], to[2]) != nil {
		return &fault.Failure{Code: fault.PermissionDenied, Message: moved + ", which this server's --repos setting rules out"}
	}
	return &fault.Failure{Code: fault.InvalidArgument, Message: moved + "; call again with that owner and name"}
}
