// Package fault defines the two ways in which a tool call goes wrong: its
// arguments are bad, or the work fails.
package fault

import (
	"errors"
	"fmt"
	"strings"
)

// Arguments lists what is wrong with a call's arguments. Each problem names
// the field and what would be right.
type Arguments []string

func (a Arguments) Error() string {
	return "invalid arguments: " + strings.Join(a, "; ")
}

// Argument returns an [Arguments] error with one problem.
func Argument(format string, values ...any) error {
	return Arguments{fmt.Sprintf(format, values...)}
}

// A Failure is a call that was understood and did not succeed.
type Failure struct {
	Code    Code
	Message string
	// RequestID is Origin's, and empty if Origin gave none.
	RequestID string
	// RetryAfterSeconds is positive only when the caller is rate limited.
	RetryAfterSeconds int64
	// RateLimit is set only when the caller is rate limited.
	RateLimit *RateLimit
	// MayHaveApplied marks a write whose outcome is unknown.
	MayHaveApplied bool

	// Cause, if it is set, lets [errors.Is] tell the failure from others.
	Cause error
}

// RateLimit repeats Origin's X-RateLimit headers.
type RateLimit struct {
	Limit, Remaining, Reset string
}

func (f *Failure) Error() string {
	if f.MayHaveApplied {
		return f.Message + ". The write may have been applied: check before you try it again"
	}
	return f.Message
}

// New returns a [Failure] that this server, rather than Origin, decided on.
func New(code Code, format string, values ...any) error {
	return &Failure{Code: code, Message: fmt.Sprintf(format, values...)}
}

// Because is [New] for a failure that [errors.Is] tells by its cause.
func Because(cause error, code Code, format string, values ...any) error {
	return &Failure{Code: code, Message: fmt.Sprintf(format, values...), Cause: cause}
}

func (f *Failure) Unwrap() error { return f.Cause }

// Is reports whether err is a [Failure] with the given code.
func Is(err error, code Code) bool {
	f, ok := errors.AsType[*Failure](err)
	return ok && f.Code == code
}

// Prefix puts context in front of a [Failure]'s message, and returns err.
func Prefix(err error, context string) error {
	if f, ok := errors.AsType[*Failure](err); ok {
		f.Message = context + ": " + f.Message
	}
	return err
}
