package chain

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/mcp"
)

// answerLife is how long a person has to answer.
const answerLife = 10 * time.Minute

// answered takes a question's place in the store once its yes has been used.
const answered = "answered"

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
	asked := digest(c.request.Credential.Fingerprint() + "\n" + question)
	if answer != nil {
		if used, err := c.useAnswer(ctx, answer.State, asked); used || err != nil {
			return err
		}
	}

	state := rand.Text()
	if _, err := c.request.Dispatcher.Questions.Swap(ctx, questionKey(state), "", asked, answerLife); err != nil {
		return c.storeFailure(err)
	}
	c.record.Outcome = outcomeAsked
	c.request.deadline = time.Time{} // The person's time does not count against --timeout.
	return mcp.Ask(question, state)
}

// useAnswer spends a yes. It does not if that is spent already, or was to another question.
func (c *call) useAnswer(ctx context.Context, state, asked string) (used bool, err error) {
	questions, key := c.request.Dispatcher.Questions, questionKey(state)
	switch stored, err := questions.Get(ctx, key); {
	case err != nil:
		return false, c.storeFailure(err)
	case stored == "": // To ask again might go on for ever, from replica to replica.
		return false, fault.New(fault.Aborted, "nothing was done: the answer came after more than %.0f minutes, or this server did not ask the question (it has restarted, or its replicas lack --redis-url). Call again", answerLife.Minutes())
	}
	if used, err = questions.Swap(ctx, key, asked, answered, answerLife); err != nil {
		return false, c.storeFailure(err)
	}
	return used, nil
}

// storeFailure keeps the cause, which may name the store's address, for the log.
func (c *call) storeFailure(err error) error {
	c.request.Dispatcher.Log.Info("confirmation failed", "reason", err.Error())
	return fault.New(fault.Unavailable, "nothing was done: the server cannot keep track of its questions just now. Its log says why")
}

func questionKey(state string) string { return "question:" + digest(state) }

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
