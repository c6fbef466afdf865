package origin

import (
	"errors"
	"slices"
	"sync"

	"origin-mcp/internal/fault"
)

// writes is the record of what a call has changed.
type writes struct {
	mu sync.Mutex
	// done names those that succeeded.
	done []string
	// unsure says that the outcome of one is unknown.
	unsure bool
}

// write is the one way in which a session changes anything, over REST or git.
// what names the write to a person.
func (s *Session) write(what string, send func() error) error {
	if err := s.permitWrite(what); err != nil {
		return err
	}
	err := send()
	s.writes.mu.Lock()
	defer s.writes.mu.Unlock()
	if err == nil {
		s.writes.done = append(s.writes.done, what)
	} else if failure, ok := errors.AsType[*fault.Failure](err); ok && failure.MayHaveApplied {
		s.writes.unsure = true
	}
	return err
}

func (s *Session) permitWrite(what string) error {
	if s.BeforeWrite == nil {
		return nil
	}
	s.writes.mu.Lock()
	defer s.writes.mu.Unlock()
	return s.BeforeWrite(what)
}

// Wrote reports whether the session has, or may have, changed anything.
func (s *Session) Wrote() bool {
	s.writes.mu.Lock()
	defer s.writes.mu.Unlock()
	return s.writes.done != nil || s.writes.unsure
}

// Written names the writes that have succeeded, in order.
func (s *Session) Written() []string {
	s.writes.mu.Lock()
	defer s.writes.mu.Unlock()
	return slices.Clone(s.writes.done)
}
