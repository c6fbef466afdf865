package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"origin-mcp/internal/auth/store"
)

const (
	codeLife = 2 * time.Minute
	// idleLife is how long a grant lasts after its last refresh.
	idleLife = 30 * 24 * time.Hour
	// grace is how long a spent refresh token still works: a client's processes
	// race to refresh, and a reply can be lost.
	grace = time.Minute
	// maxSpent is how many of a grant's tokens can be in their grace at once.
	maxSpent = 8
	// maxGrants is how many one person can have, so that nobody can fill the store.
	maxGrants = 100
)

// A grant is what one person has allowed one client.
type grant struct {
	ID       string `json:"i"`
	User     string `json:"u"`
	Email    string `json:"m"`
	Client   string `json:"c"` // the digest of its ID
	Endpoint string `json:"e,omitempty"`
	ReadOnly bool   `json:"o,omitempty"`
}

func (g grant) key() string { return "grant:" + g.ID }

// A ticket is what a code or a token holds.
type ticket struct {
	grant
	// Serial is 0 in the code, and counts up in the refresh tokens that follow.
	Serial int `json:"n,omitempty"`
	// Only a code has these.
	Redirect  string `json:"r,omitempty"`
	Challenge string `json:"p,omitempty"`
}

// A record is all that is stored of a grant, which stands while it is there.
type record struct {
	// Serial is that of the one ticket that is unspent.
	Serial int `json:"serial"`
	// Spent is when those before it were, the latest first.
	Spent []time.Time `json:"spent,omitempty"`
}

func (r record) String() string {
	text, _ := json.Marshal(r) // It is plain data.
	return string(text)
}

// forgives reports whether a spent ticket is a refresh token in its grace.
func (r record) forgives(serial int) bool {
	i := r.Serial - serial - 1
	return serial > 0 && i >= 0 && i < len(r.Spent) && time.Since(r.Spent[i]) < grace
}

var errEnded = refuse("invalid_grant", "The sign-in has expired or was revoked. Sign in again.")

// begin records a grant, for as long as its code lasts.
func (s *Server) begin(ctx context.Context, g grant) error {
	_, err := s.config.Store.Swap(ctx, g.key(), "", record{}.String(), codeLife)
	return err
}

// keepAmongLatest puts a grant last in its person's list, and ends the first if
// that makes too many.
func (s *Server) keepAmongLatest(ctx context.Context, g grant) error {
	var oldest string
	err := store.EditList(ctx, s.config.Store, "grants:"+digest(g.User), idleLife, func(ids []string) []string {
		ids, oldest = append(slices.DeleteFunc(ids, func(id string) bool { return id == g.ID }), g.ID), ""
		if len(ids) > maxGrants {
			oldest, ids = ids[0], ids[1:]
		}
		return ids
	})
	if err == nil && oldest != "" {
		err = s.end(ctx, grant{ID: oldest, User: g.User}, "the person has too many newer sign-ins")
	}
	if errors.Is(err, errEnded) {
		return nil
	}
	return err
}

// stands returns the grant's record as it is stored, or errEnded.
func (s *Server) stands(ctx context.Context, g grant) (string, error) {
	stored, err := s.config.Store.Get(ctx, g.key())
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot read the store of sign-ins: %w", err)
	case stored == "":
		return "", errEnded
	}
	return stored, nil
}

// spend uses up a code or a refresh token, and returns the serial of the one to
// follow it. A second use means that a thief has a copy, and since either user
// may be the thief, it ends the grant.
func (s *Server) spend(ctx context.Context, t ticket) (int, error) {
	for {
		stored, err := s.stands(ctx, t.grant)
		if err != nil {
			return 0, err
		}
		var r record
		switch err := json.Unmarshal([]byte(stored), &r); {
		case err != nil:
			return 0, fmt.Errorf("the record of a sign-in is damaged: %w", err)
		case r.forgives(t.Serial):
			return r.Serial, nil
		case r.Serial != t.Serial:
			return 0, s.endFor(ctx, t.grant, "a code or refresh token was used twice")
		}
		next := record{r.Serial + 1, append([]time.Time{time.Now()}, r.Spent[:min(len(r.Spent), maxSpent-1)]...)}
		if won, err := s.config.Store.Swap(ctx, t.key(), stored, next.String(), idleLife); won || err != nil {
			return next.Serial, err
		}
	}
}

// end revokes a grant, with all of its tokens.
func (s *Server) end(ctx context.Context, g grant, reason string) error {
	if _, err := s.stands(ctx, g); err != nil {
		return err
	}
	// A thief must not save a grant by hanging up.
	if err := s.config.Store.Delete(context.WithoutCancel(ctx), g.key()); err != nil {
		return err
	}
	s.config.Log("signed out", "user", g.User, "reason", reason)
	return nil
}

// endFor ends a grant, and returns the error for the request that gave cause.
func (s *Server) endFor(ctx context.Context, g grant, reason string) error {
	if err := s.end(ctx, g, reason); err != nil {
		return err
	}
	return refuse("invalid_grant", "The sign-in has been ended, because %s.", reason)
}
