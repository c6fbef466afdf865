// Command relay is the least that a server on echo can cost: it moves bytes and
// parses none. It answers /mcp with the listing, and a path of Origin's with
// what Origin has there.
package main

import (
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"origin-mcp/internal/test/bench/peers/forge"
)

func main() { forge.Main(serve) }

func serve(peer forge.Peer) error {
	e := echo.New()
	e.POST("/mcp", func(c echo.Context) error { return answer(c, peer.Listing) })
	e.POST("/v1/origin/*", func(c echo.Context) error {
		r := c.Request()
		return peer.Origin.Get(r.Context(), r.Header.Get("Authorization"), r.RequestURI, func(body []byte) error { return answer(c, body) })
	})
	return forge.Serve(e)
}

func answer(c echo.Context, body []byte) error {
	if _, err := io.Copy(io.Discard, c.Request().Body); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentLength, strconv.Itoa(len(body)))
	return c.JSONBlob(http.StatusOK, body)
}
