package tool

import (
	"context"
	"math"
)

// A Caller is what a hook may know of whoever made the call.
type Caller struct {
	// MaxResult is the most bytes of one result, or zero for no limit.
	MaxResult int
	// Author is the caller's own identity for commits, or nil if it is unknown.
	Author func() *Identity
	// Team is that of a person who has signed in with OAuth, and otherwise nil.
	Team *Team
	// Progress tells a client that listens what a long call is waiting for, or is nil.
	Progress func(message string)
	// Cache is nil outside the server.
	Cache Cache
}

// A Cache keeps what cannot change for a few minutes, for one caller alone.
type Cache interface {
	Keep(name string, data []byte)
	Recall(name string) (data []byte, ok bool)
}

// An Identity is a commit's author.
type Identity struct {
	Name, Email string
}

// resultFrame is room for the members around a result's main text.
const resultFrame = 1500

// Room returns how many bytes of JSON a result has for its main text. It is for
// the tools that continue a text by line; the server cuts any other result itself.
func (c *Caller) Room() int {
	if c.MaxResult == 0 {
		return math.MaxInt32
	}
	return c.MaxResult - resultFrame
}

type callerKey struct{}

// WithCaller returns a context for the caller's call.
func WithCaller(ctx context.Context, caller *Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerOf returns the caller of the call that ctx belongs to.
func CallerOf(ctx context.Context) *Caller {
	if caller, ok := ctx.Value(callerKey{}).(*Caller); ok {
		return caller
	}
	return new(Caller)
}
