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
		if report.remarks != "" || err == nil {
			err = errors.New("it reported no outcome. " + report.remarks)
		}
		failure = r.broken(ctx, err)
		failure.MayHaveApplied = true
		return failure
	}
	reason := strings.Join(report.refusals, "; ") + " " + report.remarks
	failure = r.failure(fault.FailedPrecondition, "Origin refused the push", reason)
	if lostLease.MatchString(reason) {
		failure.Code = fault.Aborted
		failure.Message += ". Someone else pushed first, and their work is kept; call again"
	}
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
			switch packet[0] {
			case bandData:
				data.Write(packet[1:])
			case bandProgress, bandError:
				remarks.Write(packet[1:])
			default: // An ERR line is in no band.
				remarks.Write(packet)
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
		case word == "ERR":
			result.remarks += rest
		case word == "ng", word == "unpack" && rest != "ok":
			result.refusals = append(result.refusals, strings.Replace(rest, " ", ": ", 1))
		}
	}
	return result, broken
}
