package forge

import (
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/git"
)

// The groups that every team has.
const (
	Admins  = "admins"
	Members = "members"
)

// User is a person's account.
type User struct {
	ID          string `json:"id"`
	Email       string `json:"email"`
	DisplayName string `json:"displayName"`
	Handle      string `json:"handle"`
	// Role is Admins, Members, or "" for someone outside the team.
	Role string `json:"-"`
}

// Group is a named set of users.
type Group struct {
	ID      string  `json:"id"`
	Slug    string  `json:"-"`
	Members []*User `json:"-"`
}

// App identifies an app.
type App struct {
	ID          string `json:"id"`
	DisplayName string `json:"displayName"`
}

// Actor is who did something: a user or an app.
type Actor struct {
	User *UserActor `json:"user,omitempty"`
	App  *App       `json:"app,omitempty"`
}

// UserActor is a user, and the app, if any, that acted for them.
type UserActor struct {
	User
	PerformedVia *Actor `json:"performedVia,omitempty"`
}

// ID returns the user's or the app's id.
func (a Actor) ID() string {
	if a.User != nil {
		return a.User.ID
	}
	return a.App.ID
}

// Signature returns the actor's git identity, dated now.
func (a Actor) Signature() git.Signature {
	if a.User != nil {
		return git.Signature{Name: a.User.DisplayName, Email: a.User.Email, Date: Now()}
	}
	return git.Signature{Name: a.App.DisplayName, Email: a.App.ID + "@apps.example", Date: Now()}
}

// User finds a user by id or email, or returns nil.
func (f *Forge) User(name string) *User {
	return find(f.Users, func(u *User) bool { return u.ID == name || strings.EqualFold(u.Email, name) })
}

// Group finds a group by id or slug, or returns nil.
func (f *Forge) Group(name string) *Group {
	return find(f.Groups, func(g *Group) bool { return g.ID == name || strings.EqualFold(g.Slug, name) })
}

// Has reports whether the user is in the group.
func (g *Group) Has(u *User) bool { return slices.Contains(g.Members, u) }
