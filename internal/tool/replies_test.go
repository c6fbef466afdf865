package tool_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/tool"
	"origin-mcp/internal/wire"
)

const (
	actor       = `{"user":{"id":"user_1","email":"","displayName":"Author"}}`
	pullRequest = `"number":"7","state":"open","draft":true,"title":"Fix \"it\" \u00e9","body":"b","head":{"ref":"refs/heads/fix","sha":"b2"},` +
		`"base":{"ref":"main","sha":"a1"},"author":` + actor + `,"labels":[{"name":"bug"}],"stack":{"id":"stk_1","parentPullRequest":{"number":"6"}}`
)

// replies seed the fuzzers. The first serves most operations at once.
var replies = []string{
	`{"id":"x","name":"a","type":"file","encoding":"base64","content":"aGkK","size":"3","defaultBranch":"main","sha":"c3",` + pullRequest + `}`,
	`{"pullRequests":[{` + pullRequest + `,"webUrl":"https://cursor.com/codebase/acme/web/pull/7"},null],"nextPageToken":"n","totalCount":1}`,
	`{"files":[{"filename":"a","status":"renamed","previousFilename":"b","patch":"@@ -1 +1 @@\n-a\n+b","additions":1}]}`,
	`{"comments":[{"id":"c","body":"b","thread":{"id":"t","path":"a","startLine":2,"resolvedAt":"2026-01-01T00:00:00Z"}}],"reviews":[{"dismissal":{}}]}`,
	`{"checkRuns":[{"status":"completed","conclusion":"failure","baseSha":"a1"}],"blockers":[{"kind":"draft","requiredApprovals":{"approvedCount":0}}]}`,
	`{"rules":[{"ruleType":"pull_request","parameters":{"n": [1, 2.50]}}],"bypassActors":[{"team":{"groupPublicId":"g"}}],"grants":[{"teamGroup":{"kind":"members"}}]}`,
	`{"type":"dir","entries":[{"name":"a","size":null}],"tree":[{"path":"a/b","mode":"100755"}],"truncated":true,"results":[{"found":true}]}`,
	`[{"ref":"refs/tags/v1","object":{"sha":"a1"}}]`,
	`{"commits":[{"sha":"a","commit":{"message":"m","tree":{"sha":"t"}},"parents":[{"sha":"p"}]}]} `,
	`{"cut":[`,
}

func TestEveryTrialReachesOrigin(t *testing.T) {
	for _, trial := range trials() {
		origin := &cannedOrigin{reply: []byte(replies[0])}
		_, err := origin.run(t, trial.tool, trial.arguments)
		// These hooks are given no git.
		if origin.requests == nil && !slices.ContainsFunc(trial.tool.Needs, func(need tool.Need) bool { return need.Git }) {
			t.Errorf("%s %s sent nothing, so the fuzzers would not try its decoders: %v", trial.tool.Name, trial.arguments, err)
		}
	}
}

// FuzzReplies runs every tool on any reply. What encoding/json rejects must be a
// failure, and a reply must give the same result as encoding/json's rewriting of
// it, which has other escapes, spacing and order.
func FuzzReplies(f *testing.F) {
	for i := range trials() {
		for _, reply := range replies {
			f.Add(uint8(i), []byte(reply))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, reply []byte) {
		trial := trials()[int(which)%len(trials())]
		got, err := (&cannedOrigin{reply: reply}).run(t, trial.tool, trial.arguments)
		if _, failed := errors.AsType[*fault.Failure](err); err != nil && !failed && !errors.As(err, new(fault.Arguments)) {
			t.Fatalf("%s returned a %T", trial.tool.Name, err)
		}
		if !json.Valid(reply) {
			// A reply without a body is right for some operations.
			if err == nil && len(bytes.Trim(reply, " \t\r\n")) > 0 {
				t.Fatalf("%s made %s of a reply that is not JSON", trial.tool.Name, got)
			}
			return
		}
		if !unambiguous(reply) {
			t.Skip()
		}
		rewritten, _ := json.MarshalIndent(generic(t, reply), "", "\t")
		want, wantErr := (&cannedOrigin{reply: rewritten}).run(t, trial.tool, trial.arguments)
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(generic(t, got), generic(t, want)) {
			t.Fatalf("%s gave %s (%v), but %s (%v) for the same reply rewritten", trial.tool.Name, got, err, want, wantErr)
		}
	})
}

// FuzzPullRequestPage compares a generated decoder with encoding/json, value by
// value, on the shape that uses the most of what a shape can say.
func FuzzPullRequestPage(f *testing.F) {
	f.Add([]byte(replies[1]))
	f.Fuzz(func(t *testing.T, reply []byte) {
		var got tools.ListPullRequestsResult
		if wire.Unmarshal(reply, &got) != nil || !unambiguous(reply) {
			t.Skip()
		}
		page := generic(t, reply)
		items, _ := lookUp(page, "pullRequests").([]any)
		if len(got.PullRequests) != len(items) || got.NextPageToken != textAt(page, "nextPageToken") {
			t.Fatalf("got %+v", got)
		}
		for i, item := range items {
			p := got.PullRequests[i]
			if p.Number != numberAt(item, "number") || p.Title != textAt(item, "title") || p.Draft != (lookUp(item, "draft") == true) ||
				p.Head.Ref != strings.TrimPrefix(textAt(item, "head", "ref"), "refs/heads/") || p.Base.SHA != textAt(item, "base", "sha") ||
				(p.Stack == nil) != (lookUp(item, "stack") == nil) ||
				wire.Value(p.Stack).Parent != numberAt(item, "stack", "parentPullRequest", "number") ||
				wire.Value(p.Author).Email != textAt(item, "author", "user", "email") {
				t.Fatalf("item %d is %+v, from %v", i, p, item)
			}
		}
	})
}

// generic is encoding/json's untyped reading, against which the decoders are judged.
func generic(t *testing.T, data []byte) (value any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	return value
}

func lookUp(value any, path ...string) any {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func textAt(value any, path ...string) string {
	text, _ := lookUp(value, path...).(string)
	return text
}

func numberAt(value any, path ...string) int64 {
	digits, isNumber := lookUp(value, path...).(json.Number)
	if !isNumber {
		digits = json.Number(textAt(value, path...))
	}
	n, _ := strconv.ParseInt(string(digits), 10, 64)
	return n
}

// unambiguous reports whether JSON's standard says what data means: it does not
// for bad Unicode, a repeated key, or two members of what is one of several.
func unambiguous(data []byte) bool {
	if !utf8.Valid(data) || bytes.Contains(bytes.ToLower(data), []byte(`\ud`)) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value func() bool
	value = func() bool {
		opening, err := decoder.Token()
		if err != nil || opening != json.Delim('{') && opening != json.Delim('[') {
			return err == nil
		}
		for seen := map[json.Token]bool{}; decoder.More(); {
			if opening == json.Delim('{') {
				key, _ := decoder.Token()
				switch key {
				case "app", "serviceAccount", "group", "team", "teamGroup", "originRole":
					key = "user"
				}
				if seen[key] {
					return false
				}
				seen[key] = true
			}
			if !value() {
				return false
			}
		}
		_, err = decoder.Token()
		return err == nil
	}
	return value()
}
