package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
)

const (
	noObject  = "0000000000000000000000000000000000000000"
	maxReport = 1 << 20
)

// An Update moves a ref, by its full name, if it is still at Old. With an empty
// Old, the ref must not exist.
type Update struct{ Ref, Old, New string }

// Push applies all of the updates or none. It sends them once, and its error is
// always a [fault.Failure].
func (r *Remote) Push(ctx context.Context, ad *Advertisement, updates []Update, pack []byte) error {
	if !ad.capabilities["report-status"] || len(updates) > 1 && !ad.capabilities["atomic"] {
		return fault.New(fault.FailedPrecondition, "Origin's git server does not offer to apply this push as a whole and report on it, so nothing was pushed")
	}
	var body []byte
	options := "\x00" + ad.offered("report-status", "side-band-64k", "quiet", "atomic")
	for _, u := range updates {
		body = appendLine(body, cmp.Or(u.Old, noObject)+" "+u.New+" "+u.Ref+options)
		options = ""
	}
	response, failure := r.send(ctx, ReceivePack, false, slices.Concat(body, []byte(flush), pack))
	if failure != nil {
		return failure
	}
	defer response.Body.Close()
	report, err := readReport(io.LimitReader(response.Body, maxReport), ad.capabilities["side-band-64k"])
	switch {
	case len(report.applied) == len(updates):
		return nil
	case len(report.refusals) == 0:
		failure = r.broken(ctx, cmp.Or(err, errors.New("it reported no outcome. "+report.remarks)))
		failure.MayHaveApplied = true
		return failure
	}
	reason, code := strings.Join(report.refusals, "; ")+" "+report.remarks, fault.FailedPrecondition
	if lostLease.MatchString(reason) {
		code = fault.Aborted
	}
	failure = r.failure(code, "Origin refused the push", reason)
	failure.MayHaveApplied = len(report.applied) > 0
	return failure
}

// lostLease matches the ways of saying that a ref is not where it was.
var lostLease = regexp.MustCompile(`but expected|already exists|fetch first|stale info`)

// A report is the server's answer to a push.
type report struct {
	applied, refusals []string
	// remarks are what git would show after "remote:".
	remarks string
}

// readReport returns as much of a report as arrived.
func readReport(stream io.Reader, banded bool) (report, error) {
	var result report
	var broken error
	if banded {
		var data, remarks bytes.Buffer
		for packet, err := range packets(stream) {
			if broken = err; err != nil {
				break
			}
			if packet[0] == bandData {
				data.Write(packet[1:])
			} else {
				remarks.Write(packet[1:])
			}
		}
		stream, result.remarks = &data, remarks.String()
	}
	for packet, err := range packets(stream) {
		if err != nil {
			return result, cmp.Or(broken, err)
		}
		switch word, rest, _ := strings.Cut(strings.TrimSpace(string(packet)), " "); {
		case word == "ok":
			result.applied = append(result.applied, rest)
		case word == "ng", word == "unpack" && rest != "ok":
			result.refusals = append(result.refusals, strings.Replace(rest, " ", ": ", 1))
		}
	}
	return result, broken
}
