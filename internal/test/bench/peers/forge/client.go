package forge

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
)

// A Client reads from Origin over connections that it keeps open.
type Client struct {
	url     string
	http    *http.Client
	buffers sync.Pool
}

// NewClient returns a Client for the Origin at originURL.
func NewClient(originURL string) *Client {
	return &Client{
		url:     originURL,
		http:    &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 2048}},
		buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }},
	}
}

// Get hands the body of a successful reply to use, which must not keep it.
func (c *Client) Get(ctx context.Context, authorization, path string, use func(body []byte) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.url+path, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", authorization)
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()

	body := c.buffers.Get().(*bytes.Buffer)
	defer c.buffers.Put(body)
	body.Reset()
	if _, err := body.ReadFrom(response.Body); err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("HTTP %d from Origin: %.300s", response.StatusCode, body)
	}
	return use(body.Bytes())
}

type repoArgs struct{ Owner, Name string }

// read decodes a resource of a repository into reply. Empty query values are left out.
func (c *Client) read(ctx context.Context, authorization string, repo repoArgs, resource string, query map[string]string, reply any) error {
	if repo.Owner == "" || repo.Name == "" {
		return errors.New("owner and name are required")
	}
	path := "/v1/origin/repos/" + url.PathEscape(repo.Owner) + "/" + url.PathEscape(repo.Name) + resource
	values := url.Values{}
	for name, value := range query {
		if value != "" {
			values.Set(name, value)
		}
	}
	if len(values) > 0 {
		path += "?" + values.Encode()
	}
	return c.Get(ctx, authorization, path, func(body []byte) error { return json.Unmarshal(body, reply) })
}
