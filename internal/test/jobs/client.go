package jobs

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

// An object is JSON to be sent.
type object = map[string]any

// project starts the routes of the jobs' repository.
const project = "/repos/" + owner + "/" + name

// A client calls Origin's REST API, where every call must succeed.
type client struct {
	ctx         context.Context
	base, token string
}

func (r *Rig) client(base, token string) client { return client{r.ctx, base + "/v1/origin", token} }

func (c client) get(route string, values ...any) gjson.Result {
	return c.send(http.MethodGet, fmt.Sprintf(route, values...), nil)
}

func (c client) post(route string, body object) gjson.Result {
	return c.send(http.MethodPost, route, body)
}

func (c client) send(method, route string, body object) gjson.Result {
	var text []byte
	if body != nil {
		text = must(json.Marshal(body))
	}
	request := must(http.NewRequestWithContext(c.ctx, method, c.base+route, bytes.NewReader(text)))
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	reply := must(io.ReadAll(response.Body))
	if response.StatusCode/100 != 2 {
		failf("%s %s: %s: %s", method, route, response.Status, reply)
	}
	return gjson.ParseBytes(reply)
}

// open returns the number of a new pull request.
func (c client) open(title, head, base string) int64 {
	return c.post(project+"/pulls", object{"title": title, "head": head, "base": base}).Get("number").Int()
}

// pull returns the route of a pull request.
func pull(number int64) string { return fmt.Sprintf("%s/pulls/%d", project, number) }
