package oauth

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"
)

// maxBody bounds a form or a registration.
const maxBody = 16 << 10

// A problem is an OAuth error. Its description is fit to show anyone.
type problem struct {
	status      int
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (p *problem) Error() string { return p.Description }

func refuse(code, format string, values ...any) *problem {
	return &problem{http.StatusBadRequest, code, fmt.Sprintf(format, values...)}
}

// explain returns what to tell the caller of an error, and sets the headers that
// go with it. The cause of one that is not a problem goes only to the log.
func (s *Server) explain(c echo.Context, err error) *problem {
	p, ok := errors.AsType[*problem](err)
	if !ok {
		s.config.Log("sign-in failed", "path", c.Path(), "reason", err.Error())
		p = &problem{http.StatusServiceUnavailable, "temporarily_unavailable", "The server cannot sign anyone in just now. Its log says why."}
	}
	if p.status == http.StatusServiceUnavailable || p.status == http.StatusTooManyRequests {
		c.Response().Header().Set("Retry-After", "1")
	}
	return p
}

// asAPI reports errors in JSON, and admits pages of any origin: these endpoints
// read no cookie, so a page can do only what any program can.
func (s *Server) asAPI(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Access-Control-Allow-Origin", "*")
		if c.Request().Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Headers", "Authorization, *")
			header.Set("Access-Control-Max-Age", "600")
			return c.NoContent(http.StatusNoContent)
		}
		header.Set("Cache-Control", "no-store")
		err := next(c)
		if err == nil || c.Response().Committed {
			return err
		}
		p := s.explain(c, err)
		return c.JSON(p.status, p)
	}
}

// readForm fills in the request's PostForm.
func readForm(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		r := c.Request()
		r.Body = http.MaxBytesReader(c.Response(), r.Body, maxBody)
		if err := r.ParseForm(); err != nil || len(r.PostForm) == 0 {
			return refuse("invalid_request", "The body must be a form (application/x-www-form-urlencoded) of at most %d KiB.", maxBody>>10)
		}
		if p := checkOnce(r.PostForm); p != nil {
			return p
		}
		return next(c)
	}
}

// checkOnce refuses a repeated parameter, of which two readers might each take
// another value.
func checkOnce(parameters map[string][]string) *problem {
	for _, values := range parameters {
		if len(values) > 1 {
			return refuse("invalid_request", "A parameter is given more than once.")
		}
	}
	return nil
}
