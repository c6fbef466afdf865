package oauth

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"sync"

	"github.com/labstack/echo/v4"
)

var (
	//go:embed pages.html
	pagesText string
	//go:embed pages.css
	style string
)

// pages are parsed when first shown, since most processes show none.
var pages = sync.OnceValue(func() *template.Template {
	css := func() template.CSS { return template.CSS(style) }
	return template.Must(template.New("").Funcs(template.FuncMap{"style": css}).Parse(pagesText))
})

// contentPolicy allows the style sheet and nothing else. It has no form-action,
// which browsers also apply to the redirects that follow a form.
var contentPolicy = sync.OnceValue(func() string {
	hash := sha256.Sum256([]byte(style))
	return "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
})

type consentPage struct {
	Server, Client string
	// Publisher is the host of the client's metadata document, if it has one.
	Publisher string
	// Destination is where the code will be sent.
	Destination        string
	OnDevice, ReadOnly bool
	Form               string
}

type problemPage struct {
	Description string
	// Back takes the error to the client at BackHost, if that is known.
	Back, BackHost string
}

// asPage protects a page, and reports errors as one.
func (s *Server) asPage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Content-Security-Policy", contentPolicy())
		header.Set("X-Frame-Options", "DENY")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "no-referrer")
		header.Set("Cache-Control", "no-store")
		err := next(c)
		if err == nil || c.Response().Committed {
			return err
		}
		p := s.explain(c, err)
		return render(c, p.status, "problem", problemPage{Description: p.Description})
	}
}

func render[Page consentPage | problemPage](c echo.Context, status int, name string, page Page) error {
	var html bytes.Buffer
	if err := pages().ExecuteTemplate(&html, name, page); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}
