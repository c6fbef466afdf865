// Package recorded reads exchanges with the real Origin. They are a third
// party's, so they are kept beside the checkout, in ../shared.
package recorded

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// An Exchange is one request to the repository oak/kiln, and Origin's reply.
type Exchange struct {
	Step, Method, Path string
	Query              map[string]string
	// Request and Body are null if there was none.
	Request, Body json.RawMessage
	Status        int
	Headers       map[string]string
}

// URI returns the request's path and query.
func (e Exchange) URI() string {
	query := url.Values{}
	for name, value := range e.Query {
		query.Set(name, value)
	}
	return e.Path + "?" + query.Encode()
}

// Exchanges returns them all, or skips the test if they are not there.
func Exchanges(t testing.TB) (exchanges []Exchange) {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(here), "../../../../shared/origin/recorded.jsonl")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the recordings of Origin are not in ../shared/origin, beside the checkout")
	}
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(text) {
		var e Exchange
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		exchanges = append(exchanges, e)
	}
	return exchanges
}
