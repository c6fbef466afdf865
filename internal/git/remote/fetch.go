package remote

import (
	"context"
	"io"
	"strconv"
	"strings"

	"origin-mcp/internal/fault"
)

// A Request says which objects a fetch is for. All are named by full SHA.
type Request struct {
	Wants, Haves []string
	// Shallow lists the commits whose parents were not fetched.
	Shallow []string
	// Depth, if positive, asks for that many generations of commits, with trees
	// and, where the server allows, no blobs.
	Depth int
}

// Fetch writes a pack to w. It returns the commits that have become shallow
// (true) or have ceased to be (false).
func (r *Remote) Fetch(ctx context.Context, ad *Advertisement, request Request, w io.Writer) (map[string]bool, error) {
	response, failure := r.send(ctx, UploadPack, ad.version2, request.encode(ad))
	if failure != nil {
		return nil, failure
	}
	defer response.Body.Close()
	shallow := map[string]bool{}
	for packet, err := range packets(response.Body) {
		if err == nil && packet[0] == bandData {
			if _, err = w.Write(packet[1:]); err == nil {
				continue
			}
		}
		if err != nil {
			return nil, r.broken(ctx, err)
		}
		switch word, rest, _ := strings.Cut(strings.TrimSpace(string(packet)), " "); {
		case packet[0] == bandError:
			return nil, r.failure(fault.Unavailable, "Origin's git server failed", string(packet[1:]))
		case word == "ERR":
			return nil, r.failure(fault.NotFound, "Origin's git server refused the fetch", rest)
		case word == "shallow", word == "unshallow":
			shallow[rest] = word == "shallow"
		}
	}
	return shallow, nil
}

// encode says everything at once, so that one reply brings the pack. The two
// versions of the protocol differ only in where options and the flush go.
func (q Request) encode(ad *Advertisement) []byte {
	var body []byte
	add := func(prefix string, values ...string) {
		for _, value := range values {
			body = appendLine(body, prefix+value)
		}
	}
	if ad.version2 {
		add("", "command=fetch")
		body = append(body, delimiter...)
		add("", "ofs-delta", "no-progress")
		add("want ", q.Wants...)
	} else {
		add("want ", q.Wants[0]+ad.offered("side-band-64k", "ofs-delta", "no-progress", "shallow", "filter"))
		add("want ", q.Wants[1:]...)
	}
	if q.Depth > 0 && ad.capabilities["shallow"] {
		add("shallow ", q.Shallow...)
		add("deepen ", strconv.Itoa(q.Depth))
	}
	if q.Depth > 0 && ad.capabilities["filter"] {
		add("filter ", "blob:none")
	}
	if !ad.version2 {
		body = append(body, flush...)
	}
	add("have ", q.Haves...)
	add("", "done")
	if ad.version2 {
		body = append(body, flush...)
	}
	return body
}
