package chain

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
)

// answerLife is how long a person has to answer.
const answerLife = 10 * time.Minute

// confirm has the client ask the person before a tool marked confirm runs. The
// call ends with the question, and is made again with the answer.
func confirm(next handler) handler {
	return func(ctx context.Context, c *call) error {
		// A call that goes on with a cut result can write nothing.
		if c.request.Dispatcher.ConfirmKey != nil && c.Tool.Confirm && c.cursor.From == nil {
			if err := c.checkAnswer(); err != nil {
				return err
			}
		}
		return next(ctx, c)
	}
}

// checkAnswer returns nil only for a yes that this caller gave in time to this question.
func (c *call) checkAnswer() error {
	if refusal := c.message.CannotAsk(); refusal != nil {
		c.record.Outcome = outcomeRefused
		if refusal.Code == mcp.CodeMissingCapability {
			return refusal // MCP prescribes this error.
		}
		return fault.New(fault.PermissionDenied, "nothing was done: %v. The person can do it on Origin's site", refusal)
	}
	question := c.question()
	key, sum := c.request.Dispatcher.ConfirmKey, sha256.Sum256([]byte(question))
	caller, digest := c.request.Credential.Fingerprint(), hex.EncodeToString(sum[:])

	if answer := c.message.Answer(); answer != nil {
		_, err := jwt.Parse(answer.State, func(*jwt.Token) (any, error) { return key, nil },
			jwt.WithValidMethods([]string{jwt.SigningMethodHS256.Name}), jwt.WithExpirationRequired(), jwt.WithSubject(caller), jwt.WithAudience(digest))
		switch {
		case !answer.Yes:
			c.record.Outcome = outcomeDeclined
			return fault.New(fault.PermissionDenied, "nothing was done: the person was asked, and did not agree. Do not try again unless they say so")
		case err == nil:
			return nil
		case !errors.Is(err, jwt.ErrTokenInvalidClaims):
			return fault.New(fault.Aborted, "nothing was done: this server did not ask the question that was answered. It has restarted, or its replicas lack a common --confirm-secret. Call again")
		}
		// The answer is late, or was to another question.
	}

	claims := jwt.RegisteredClaims{Subject: caller, Audience: []string{digest}, ExpiresAt: jwt.NewNumericDate(time.Now().Add(answerLife))}
	state, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString(key)
	if err != nil {
		return err
	}
	c.record.Outcome = outcomeAsked
	c.request.deadline = time.Time{} // The person's time does not count against --timeout.
	return mcp.Ask(question, state)
}

// question gives the tool, the repository and every argument in full, so an answer
// that is bound to its text is bound to them.
func (c *call) question() string {
	owner, name := c.Arguments.NamedRepository()
	var lines []string
	// A map would show only the last of two members with one name.
	for key, value := range gjson.ParseBytes(c.JSON).ForEach {
		shown := value.Get("@ugly").Raw
		switch {
		case value.Type == gjson.Null, key.Str == "owner" && value.Str == owner, key.Str == "name" && value.Str == name:
			continue
		case value.Type == gjson.String:
			shown = strconv.QuoteToGraphic(value.Str)
		}
		lines = append(lines, "\n"+visible(key.Str+": "+shown))
	}
	slices.Sort(lines)
	effect, _, _ := strings.Cut(gjson.Get(c.Tool.Definition, "description").Str, ". ")
	return fmt.Sprintf("Run %s on %s?\n%s.\n%s", c.Tool.Name, visible(strings.Trim(owner+"/"+name, "/")), strings.TrimSuffix(effect, "."), strings.Join(lines, ""))
}

// visible spells out what could hide text, or pass for another line of the question.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}
