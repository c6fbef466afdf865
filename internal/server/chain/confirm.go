package chain

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/auth/store"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
)

const (
	// answerLife is how long a person has to answer.
	answerLife = 10 * time.Minute
	// maxQuestions is how many of one caller's latest questions can be answered.
	maxQuestions = 100
)

// A storedQuestion is what is kept of a question, in its caller's list.
type storedQuestion struct {
	// ID is the digest of the state that went out with it.
	ID      string `json:"i"`
	Expires int64  `json:"e"` // in Unix milliseconds
	// Used says that its yes has run a call.
	Used bool `json:"u,omitempty"`
}

// confirm has the client ask the person before a tool marked confirm runs. The
// call ends with the question, and is made again with the answer.
func confirm(next handler) handler {
	return func(ctx context.Context, c *call) error {
		// A call that goes on with a cut result can write nothing.
		if c.request.Dispatcher.Questions != nil && c.Tool.Confirm && c.cursor.From == nil && !c.confirmed {
			if err := c.getConsent(ctx); err != nil {
				return err
			}
			c.confirmed = true
		}
		return next(ctx, c)
	}
}

// getConsent returns nil only for an unused yes that this caller gave in time to
// the question as it would be put now.
func (c *call) getConsent(ctx context.Context) error {
	if refusal := c.message.CannotAsk(); refusal != nil {
		c.record.Outcome = outcomeRefused
		if refusal.Code == mcp.CodeMissingCapability {
			return refusal // MCP prescribes this error.
		}
		return fault.New(fault.PermissionDenied, "nothing was done: %v. The person can do it on Origin's site", refusal)
	}
	answer := c.message.Answer()
	if answer != nil && !answer.Yes {
		c.record.Outcome = outcomeDeclined
		return fault.New(fault.PermissionDenied, "nothing was done: the person was asked, and did not agree. Do not try again unless they say so")
	}
	question, err := c.question(ctx)
	if err != nil {
		return err
	}
	// A state starts with the digest of who was asked what.
	subject := digest(c.request.Credential.Fingerprint() + "\n" + question)
	if answer != nil {
		if answered, _, ok := strings.Cut(answer.State, "."); !ok || answered == subject {
			if spent, err := c.spendYes(ctx, answer.State); spent || err != nil {
				return err
			}
		}
	}

	state := subject + "." + rand.Text()
	err = c.editQuestions(ctx, func(list []storedQuestion) []storedQuestion {
		list = append(list, storedQuestion{ID: digest(state), Expires: time.Now().Add(answerLife).UnixMilli()})
		return list[max(len(list)-maxQuestions, 0):]
	})
	if err != nil {
		return err
	}
	c.record.Outcome = outcomeAsked
	c.request.deadline = time.Time{} // The person's time does not count against --timeout.
	return mcp.Ask(question, state)
}

// spendYes uses up the yes to the question that had the state. It reports false
// if that was used before.
func (c *call) spendYes(ctx context.Context, state string) (spent bool, err error) {
	id, known := digest(state), false
	err = c.editQuestions(ctx, func(list []storedQuestion) []storedQuestion {
		i := slices.IndexFunc(list, func(q storedQuestion) bool { return q.ID == id })
		if known = i >= 0; known {
			spent, list[i].Used = !list[i].Used, true
		}
		return list
	})
	switch {
	case err != nil:
		return false, err
	case !known: // To ask again might go on for ever, from replica to replica.
		return false, fault.New(fault.Aborted, "nothing was done: the answer came after more than %.0f minutes or %d later questions, or this server did not ask the question (it has restarted, or its replicas lack --redis-url). Call again", answerLife.Minutes(), maxQuestions)
	}
	return spent, nil
}

// editQuestions changes the list of the caller's questions that have not expired.
func (c *call) editQuestions(ctx context.Context, change func([]storedQuestion) []storedQuestion) error {
	key := "questions:" + digest(c.request.Credential.Fingerprint())
	err := store.EditList(ctx, c.request.Dispatcher.Questions, key, answerLife, func(list []storedQuestion) []storedQuestion {
		now := time.Now().UnixMilli()
		return change(slices.DeleteFunc(list, func(q storedQuestion) bool { return now >= q.Expires }))
	})
	if err == nil {
		return nil
	}
	// The cause may name the store's address, so only the log gets it.
	c.request.Dispatcher.Log.Info("confirmation failed", "reason", err.Error())
	return fault.New(fault.Unavailable, "nothing was done: the server cannot keep track of its questions just now. Its log says why")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}
