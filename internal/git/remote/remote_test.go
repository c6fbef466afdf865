package remote

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"origin-mcp/internal/fault"
)

// pkt frames each payload as a packet.
func pkt(payloads ...string) string {
	var stream strings.Builder
	for _, payload := range payloads {
		fmt.Fprintf(&stream, "%04x%s", headerSize+len(payload), payload)
	}
	return stream.String()
}

// answering returns a remote that gives every request the same reply.
func answering(t *testing.T, reply string) *Remote {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }))
	t.Cleanup(server.Close)
	return &Remote{URL: server.URL, Token: "secret", Transport: server.Client().Transport}
}

func offering(capabilities string) *Advertisement {
	ad := &Advertisement{capabilities: map[string]bool{}}
	for capability := range strings.FieldsSeq(capabilities) {
		ad.capabilities[capability] = true
	}
	return ad
}

// checkFailure takes an empty phrase for success.
func checkFailure(t *testing.T, err error, phrase string, mayHaveApplied bool) {
	t.Helper()
	failure, failed := errors.AsType[*fault.Failure](err)
	if phrase == "" && err != nil || phrase != "" && (!failed || !strings.Contains(failure.Message, phrase) || failure.MayHaveApplied != mayHaveApplied) {
		t.Errorf("got %#v; want %q, and MayHaveApplied %t", err, phrase, mayHaveApplied)
	}
}

func TestTheReportOfAPush(t *testing.T) {
	const plain, banded = "report-status atomic", "report-status atomic side-band-64k"
	good := pkt("unpack ok\n", "ok refs/heads/a\n", "ok refs/heads/b\n") + flush
	for name, c := range map[string]struct {
		capabilities, reply, phrase string
		mayHaveApplied              bool
	}{
		"plain":                  {plain, good, "", false},
		"split, with keepalives": {banded, pkt("\x01", "\x01"+good[:9], "\x02hello\n", "\x01"+good[9:]) + flush, "", false},
		"cut after its last ok":  {plain, strings.TrimSuffix(good, flush), "", false},
		"cut between the two":    {plain, pkt("unpack ok\n", "ok refs/heads/a\n"), "EOF", true},
		"empty":                  {banded, "", "EOF", true},
		"a bad pack":             {plain, pkt("unpack index-pack failed\n") + flush, "index-pack", false},
		"half applied":           {plain, pkt("unpack ok\n", "ok refs/heads/a\n", "ng refs/heads/b protected\n") + flush, "refs/heads/b: protected", true},
		"a lost lease":           {plain, pkt("unpack ok\n", "ng refs/heads/a stale info\n") + flush, "call again", false},
		"a fatal error":          {banded, pkt("\x03pack exceeds maximum allowed size\n"), "pack exceeds maximum", true},
		"only remarks":           {banded, pkt("\x02secret is over quota\n") + flush, "[token] is over quota", true},
		"ERR":                    {plain, pkt("ERR read-only\n"), "read-only", true},
		"ERR among bands":        {banded, pkt("ERR read-only\n"), "ERR read-only", true},
		"not atomic":             {"report-status", good, "nothing was pushed", false},
		"no report":              {"atomic", good, "nothing was pushed", false},
	} {
		t.Run(name, func(t *testing.T) {
			err := answering(t, c.reply).Push(t.Context(), offering(c.capabilities), []Update{{Ref: "refs/heads/a"}, {Ref: "refs/heads/b"}}, nil)
			checkFailure(t, err, c.phrase, c.mayHaveApplied)
		})
	}
}

func TestTheReplyToAFetch(t *testing.T) {
	for name, c := range map[string]struct{ reply, phrase string }{
		"version 0":     {pkt("shallow a\n", "unshallow b\n") + flush + pkt("NAK\n", "\x01PA", "\x02half\r", "\x01", "\x01CK") + flush, ""},
		"version 2":     {pkt("shallow-info\n", "shallow a", "unshallow b") + delimiter + pkt("packfile\n", "\x01PACK") + flush, ""},
		"cut short":     {pkt("packfile\n", "\x01PA"), "EOF"},
		"a fatal error": {pkt("packfile\n", "\x01PA", "\x03out of memory"), "out of memory"},
		"ERR":           {pkt("ERR not our ref"), "not our ref"},
	} {
		t.Run(name, func(t *testing.T) {
			var pack bytes.Buffer
			shallow, err := answering(t, c.reply).Fetch(t.Context(), offering(""), Request{Wants: []string{"a"}}, &pack)
			checkFailure(t, err, c.phrase, false)
			if got := fmt.Sprint(&pack, shallow); err == nil && got != "PACK map[a:true b:false]" {
				t.Errorf("got %s", got)
			}
		})
	}
}
