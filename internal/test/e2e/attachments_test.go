package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

const (
	png    = "\x89PNG\r\n\x1a\n"
	signed = "?X-Amz-Date=20300101T000000Z&X-Amz-Expires=300"
)

// uploads is a host of attachments.
type uploads struct {
	host, url string
	requests  atomic.Int64
}

func newUploads(t *testing.T) *uploads {
	u, mux := new(uploads), http.NewServeMux()
	const folder = "/user-attachments/assets/"
	for name, file := range map[string]struct{ kind, data string }{
		"image":    {"image/png", png + "small"},
		"largest":  {"application/octet-stream", png + strings.Repeat("x", 3<<20-len(png))},
		"huge":     {"image/png", png + strings.Repeat("x", 3<<20)},
		"impostor": {"image/png", "not an image"},
		"video":    {"video/mp4", "frames"},
		"text":     {"text/plain; charset=utf-8", "notes"},
		"login":    {"text/html", "<html>Sign in</html>"},
	} {
		mux.HandleFunc(folder+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", file.kind)
			if !r.URL.Query().Has("unsized") {
				w.Header().Set("Content-Length", strconv.Itoa(len(file.data)))
			}
			_, _ = io.WriteString(w, file.data)
		})
	}
	mux.HandleFunc(folder+"moved", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if u.requests.Add(1); r.Header.Get("Authorization") != "" {
			t.Error("a token reached the host of an attachment")
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	u.host, u.url = server.Listener.Addr().String(), server.URL+folder
	return u
}

func TestAttachments(t *testing.T) {
	allowed, other := newUploads(t), newUploads(t)
	w, _ := pullWorld(t, "--attachment-hosts", allowed.host)
	mentioned := func(url string) args {
		w.call("create_pull_request_comment", args{"number": 1, "body": "See ![this](" + url + ")."}).OK()
		return args{"number": 1, "url": url}
	}
	const tool = "get_pull_request_attachment"

	result := w.call(tool, mentioned(allowed.url+"image")).
		Has(`{"url":%v,"kind":"image","delivery":"inline","contentType":"image/png","byteLength":13,"fetchUrl":null}`, allowed.url+"image")
	equal(t, "image", result.Image.MIMEType+" "+string(result.Image.Data), "image/png "+png+"small")
	for name, want := range map[string]string{
		"largest":        `{"kind":"image","delivery":"inline","contentType":"image/png","byteLength":3145728}`,
		"moved?to=image": `{"delivery":"inline"}`,
		"huge":           `{"kind":"image","delivery":"url","reason":"too_large","byteLength":3145736,"fetchUrl":"~/huge","expiresAt":null}`,
		"huge?unsized":   `{"kind":"image","delivery":"url","reason":"too_large"}`,
		"video" + signed: `{"kind":"video","delivery":"url","reason":"video","expiresAt":"2030-01-01T00:05:00Z"}`,
		"text":           `{"kind":"file","delivery":"url","reason":"not_an_image","contentType":"text/plain"}`,
		"impostor":       `{"kind":"file","reason":"not_an_image"}`,
	} {
		result := w.call(tool, mentioned(allowed.url+name)).Has(want)
		equal(t, name+" has an image", result.Image != nil, strings.Contains(want, "inline"))
	}
	w.call(tool, mentioned(allowed.url+"deleted")).Fails("not_found")
	for _, url := range []string{allowed.url + "moved?to=login", allowed.url + "moved?to=" + other.url + "image"} {
		w.call(tool, mentioned(url)).Fails("forbidden", "signed-in browser", url)
	}

	before := allowed.requests.Load()
	w.call(tool, args{"number": 1, "url": allowed.url + "login"}).Fails("validation_error", "does not occur")
	w.call(tool, args{"number": 1, "url": allowed.url + "ima"}).Fails("validation_error", "does not occur")
	w.call(tool, mentioned("http://"+allowed.host+"/settings")).Fails("validation_error", "Cursor upload")
	w.call(tool, mentioned(allowed.url+"../../settings")).Fails("validation_error", "Cursor upload")
	w.call(tool, mentioned(other.url+"image")).Fails("validation_error", "--attachment-hosts")
	w.serving().call(tool, mentioned(allowed.url+"image")).Fails("validation_error", "cursor.com")
	w.invalid(tool, args{"number": 1, "url": ""}, "url")
	w.invalid(tool, args{"number": 1, "url": allowed.url + strings.Repeat("x", 2048)}, "2048")
	equal(t, "fetches of what was refused", allowed.requests.Load()-before+other.requests.Load(), 0)
}
