// Package status holds Origin's errors: google.rpc codes with their messages.
package status

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"
)

// Code is a google.rpc.Code.
type Code int

// The codes that the sandbox answers with.
const (
	InvalidArgument    Code = 3
	NotFound           Code = 5
	AlreadyExists      Code = 6
	PermissionDenied   Code = 7
	ResourceExhausted  Code = 8
	FailedPrecondition Code = 9
	Aborted            Code = 10
	Unimplemented      Code = 12
	Internal           Code = 13
	Unauthenticated    Code = 16
)

var httpStatus = map[Code]int{
	InvalidArgument:    http.StatusBadRequest,
	NotFound:           http.StatusNotFound,
	AlreadyExists:      http.StatusConflict,
	PermissionDenied:   http.StatusForbidden,
	ResourceExhausted:  http.StatusTooManyRequests,
	FailedPrecondition: http.StatusBadRequest,
	Aborted:            http.StatusConflict,
	Unimplemented:      http.StatusNotImplemented,
	Internal:           http.StatusInternalServerError,
	Unauthenticated:    http.StatusUnauthorized,
}

// HTTP returns the status that Origin sends with the code.
func (c Code) HTTP() int { return httpStatus[c] }

// Errorf returns an error with this code.
func (c Code) Errorf(format string, args ...any) error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// Error is a refusal, worded for the caller.
type Error struct {
	Code       Code
	Message    string
	Violations []Violation
}

func (e *Error) Error() string { return e.Message }

// Violation says what is wrong with one field of a request.
type Violation struct {
	Field       string `json:"field"`
	Description string `json:"description"`
}

// Of returns err's status. An error that has none is internal.
func Of(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// Missing says that a kind of thing was not found.
func Missing(kind, name string) error {
	return NotFound.Errorf("%s %q not found", kind, name)
}

// Invalid refuses one field.
func Invalid(field, format string, args ...any) error {
	return BadRequest(Violation{field, fmt.Sprintf(format, args...)})
}

// BadRequest refuses a request for the violations given.
func BadRequest(violations ...Violation) error {
	var problems []string
	for _, v := range violations {
		problems = append(problems, v.Field+": "+v.Description)
	}
	return &Error{InvalidArgument, strings.Join(problems, "; "), violations}
}

// Required refuses a blank value.
func Required(field, value string) error {
	if strings.TrimSpace(value) == "" {
		return Invalid(field, "must not be blank")
	}
	return nil
}

// MaxLength refuses a value of more than limit code points.
func MaxLength(field, value string, limit int) error {
	if utf8.RuneCountInString(value) > limit {
		return Invalid(field, "must be at most %d characters", limit)
	}
	return nil
}

// MaxBytes refuses a value of more than limit bytes.
func MaxBytes(field, value string, limit int) error {
	if len(value) > limit {
		return Invalid(field, "must be at most %d bytes", limit)
	}
	return nil
}

// Count refuses a list whose length n is outside least to most.
func Count(field string, n, least, most int) error {
	if n < least || n > most {
		return Invalid(field, "must have %d to %d items, not %d", least, most, n)
	}
	return nil
}
