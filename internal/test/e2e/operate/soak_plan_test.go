package operate

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	callerCount = 200

	contentsScope = "repository:contents:read"
	commentsScope = "repository:pull_requests:reviews:write"
	settingsScope = "repository:settings:read"
)

// A caller has a namespace, a token and scopes of its own.
type caller struct {
	owner  string
	scopes []string
	// secret is what it presents, and token what Origin must be sent.
	secret, token string
}

// newCallers returns users, installations and holders of API keys, each kind
// with every combination of the scopes.
func newCallers() []caller {
	callers := make([]caller, callerCount)
	for i := range callers {
		c := &callers[i]
		c.owner, c.scopes = fmt.Sprint("caller-", i), []string{"repository:metadata:read"}
		for bit, scope := range []string{contentsScope, commentsScope, settingsScope} {
			if i>>bit&1 == 1 {
				c.scopes = append(c.scopes, scope)
			}
		}
		claims, _ := json.Marshal(map[string]any{"sub": c.owner, "scopes": c.scopes})
		encode := base64.RawURLEncoding.EncodeToString
		jwt := encode([]byte(`{"alg":"EdDSA"}`)) + "." + encode(claims) + ".c2lnbmVk"
		switch i % 3 {
		case 0:
			c.secret, c.token = jwt, jwt
		case 1:
			c.secret, c.token = "oit_"+jwt, "oit_"+jwt
		default:
			c.secret, c.token = fmt.Sprint("crsr_key", i), jwt
		}
	}
	return callers
}

// An action is a kind of call.
type action struct {
	tool, scope string
	writes      bool
	// arguments follow the repository's, and result is part of a success. In
	// both, TEXT stands for the call's own.
	arguments, result string
}

var (
	listTools    = action{}
	badArguments = action{tool: "get_repository", arguments: `,"TEXT":1`}
	// sharedFile is the same request from every caller, whose reply may be cached.
	sharedFile = action{"get_file_contents", contentsScope, false, `,"path":"file.txt","ref":"` + strings.Repeat("a", 40) + `"`, `"content":"TEXT\n"`}
	actions    = []action{
		listTools,
		badArguments,
		sharedFile,
		{"get_repository", "repository:metadata:read", false, ``, `"cloneUrl":"TEXT"`},
		{"get_file_contents", contentsScope, false, `,"path":"file.txt"`, `"content":"TEXT\n"`},
		{"get_repository_access", settingsScope, false, ``, `"display":"TEXT"`},
		{"create_pull_request_comment", commentsScope, true, `,"number":1,"body":"TEXT"`, `"body":"TEXT"`},
		{"delete_pull_request_comment", commentsScope, true, `,"commentId":"1"`, `"status":"completed"`},
	}
)

// A mishap is what Origin does to a call.
type mishap int

const (
	// These come before a write is applied.
	brieflyUnavailable mishap = iota
	connectionReset
	errorPage
	rateLimited
	tokenExpired
	// These come after it.
	replyLost
	replyCut
	clientLeaves
	noMishap
)

// A plan is all about one call. It follows from the call's number, so that the
// client and Origin each know what to expect without trusting the server.
type plan struct {
	caller
	action
	number     int
	mishap     mishap
	repository string
	// text is found in no other call, or for sharedFile in no other caller's.
	text string
}

func planCall(callers []caller, number int) plan {
	random := rand.New(rand.NewPCG(7, uint64(number)))
	p := plan{
		caller:     callers[random.IntN(len(callers))],
		action:     actions[random.IntN(len(actions))],
		number:     number,
		mishap:     min(mishap(random.IntN(4*int(noMishap))), noMishap), // One call in four.
		repository: fmt.Sprint("call-", number),
		text:       fmt.Sprintf("n%d_", number),
	}
	if p.action == sharedFile {
		// Origin shows each caller a text of its own, so a mix-up would show.
		p.owner, p.repository, p.text, p.mishap = "shared", "file", "for_"+p.owner+"_", noMishap
	} else if p.action != badArguments {
		// From a few bytes to some 30 KB, so that pooled buffers change size.
		p.text = strings.Repeat(p.text, 1+random.IntN(1<<random.IntN(13)))
	}
	return p
}

func (p plan) fill(template string) string { return strings.ReplaceAll(template, "TEXT", p.text) }

// traceparent tells Origin the call's number.
func (p plan) traceparent() string { return fmt.Sprintf("00-%032d-0000000000000001-01", p.number+1) }
