package remote

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"origin-mcp/internal/fault"
)

// A Service is one of the two programs that a git server runs.
type Service string

// UploadPack serves fetches, and ReceivePack takes pushes.
const (
	UploadPack  Service = "git-upload-pack"
	ReceivePack Service = "git-receive-pack"
)

// maxAdvertisement has room for half a million refs.
const maxAdvertisement = 64 << 20

// An Advertisement is what a service says of itself before it is used.
type Advertisement struct {
	// Refs maps full names to SHAs. Only [ReceivePack] is sure to list them.
	Refs         map[string]string
	version2     bool
	capabilities map[string]bool
}

// Discover asks for a service's advertisement, and so checks the caller's access.
func (r *Remote) Discover(ctx context.Context, service Service) (*Advertisement, error) {
	response, failure := r.send(ctx, service, service == UploadPack, nil)
	if failure != nil {
		return nil, failure
	}
	defer response.Body.Close()
	ad := &Advertisement{Refs: map[string]string{}, capabilities: map[string]bool{}}
	for packet, err := range packets(http.MaxBytesReader(nil, response.Body, maxAdvertisement)) {
		if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
			return nil, fault.New(fault.OutOfRange, "the repository's list of refs is over %d MiB, the most that a call reads; use a clone", maxAdvertisement>>20)
		} else if err != nil {
			return nil, r.broken(ctx, err)
		}
		line, capabilities, _ := strings.Cut(strings.TrimSuffix(string(packet), "\n"), "\x00")
		first, rest, _ := strings.Cut(line, " ")
		switch {
		case first == "ERR":
			return nil, r.failure(fault.FailedPrecondition, "Origin's git server refused", rest)
		case line == "version 2":
			ad.version2 = true
		case ad.version2 && strings.HasPrefix(line, "fetch="):
			capabilities = strings.TrimPrefix(line, "fetch=")
		case strings.HasPrefix(rest, "refs/"):
			ad.Refs[rest] = first
		}
		for capability := range strings.FieldsSeq(capabilities) {
			ad.capabilities[capability] = true
		}
	}
	return ad, nil
}

// offered returns those of the wanted capabilities that the service has, each
// after a space.
func (ad *Advertisement) offered(wanted ...string) string {
	var list strings.Builder
	for _, capability := range wanted {
		if ad.capabilities[capability] {
			list.WriteString(" " + capability)
		}
	}
	return list.String()
}
