// Package forge is Origin's model: its resources, and the rules for changing
// them. A type with JSON tags is spelled as Origin sends it.
//
// Nothing here locks. Callers hold the [Forge]'s lock, shared if they only read.
package forge

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// Forge is one organization, with its people, its one app and its namespaces.
type Forge struct {
	sync.RWMutex
	URL            string
	Store          *git.Store
	Users          []*User
	Groups         []*Group
	App            App
	InstallationID string
	CreatedAt      time.Time
	Namespaces     []*Namespace // in slug order
	Home           *Namespace   // where the app is registered and first installed
	// VersionDelay is what each new repository starts with.
	VersionDelay time.Duration
}

// New returns an empty forge whose links start with url.
func New(url string, store *git.Store) *Forge {
	return &Forge{
		URL:            url,
		Store:          store,
		App:            App{NewID("app"), "Sandbox CI"},
		InstallationID: NewID("i"),
		CreatedAt:      Now(),
	}
}

// Owner identifies a namespace. Its type is team or user.
type Owner struct {
	Slug string `json:"slug"`
	ID   string `json:"id"`
	Type string `json:"type"`
}

// Namespace owns repositories.
type Namespace struct {
	Owner
	Installed bool // the app's installation reaches it
	Grants    Grants
	Repos     []*Repo // in name order
	forge     *Forge
	// formerNames are those of renamed repositories, in lower case.
	formerNames map[string]*Repo
}

var validName = regexp.MustCompile(`^[\w.-]{1,100}$`)

func checkName(field, name string) error {
	reserved := name == "_" || strings.Trim(name, ".") == "" || strings.HasSuffix(name, ".git")
	if reserved || !validName.MatchString(name) {
		return status.Invalid(field, "%q is not a valid name: use up to 100 letters, digits, '-', '_' and '.'", name)
	}
	return nil
}

// Team returns the namespace with a slug. If there is none it makes one for
// the team, with the app installed.
func (f *Forge) Team(slug string) (*Namespace, error) {
	if n := f.findNamespace(slug); n != nil {
		return n, nil
	}
	if err := checkName("owner", slug); err != nil {
		return nil, err
	}
	n := f.addNamespace(slug, "team", Grant{Holder{TeamGroup: Admins}, Admin}, Grant{Holder{TeamGroup: Members}, Write})
	n.Installed = true
	return n, nil
}

// AddPersonalNamespace gives a user the namespace named by their handle.
func (f *Forge) AddPersonalNamespace(u *User) {
	f.addNamespace(u.Handle, "user", Grant{Holder{User: u}, Admin})
}

func (f *Forge) addNamespace(slug, kind string, grants ...Grant) *Namespace {
	n := &Namespace{Owner: Owner{slug, NewID("ns"), kind}, Grants: grants, forge: f, formerNames: map[string]*Repo{}}
	f.Namespaces = append(f.Namespaces, n)
	slices.SortFunc(f.Namespaces, func(a, b *Namespace) int { return compareFold(a.Slug, b.Slug) })
	return n
}

func (f *Forge) findNamespace(slug string) *Namespace {
	return find(f.Namespaces, func(n *Namespace) bool { return strings.EqualFold(n.Slug, slug) })
}

// Namespace finds a namespace that the caller can see.
func (f *Forge) Namespace(c *Caller, slug string) (*Namespace, error) {
	if n := f.findNamespace(slug); n != nil && c.SeesNamespace(n) {
		return n, nil
	}
	return nil, status.Missing("namespace", slug)
}

// Repos returns the repositories that the caller can see, by owner and name.
func (f *Forge) Repos(c *Caller) (repos []*Repo) {
	for _, n := range f.Namespaces {
		repos = append(repos, Filter(n.Repos, c.Sees)...)
	}
	return repos
}

// Repo finds a repository that the caller can see. If owner is "_", name
// is its id. A former name finds it too: see [Repo.MovedFrom].
func (f *Forge) Repo(c *Caller, owner, name string) (*Repo, error) {
	return lookup(f.Repos(c), "repository", owner+"/"+name, func(r *Repo) bool {
		if owner == "_" {
			return r.ID == name
		}
		return strings.EqualFold(r.Namespace.Slug, owner) && (strings.EqualFold(r.Name, name) || r.MovedFrom(name))
	})
}

var lastID atomic.Int64

// NewID returns an id with a prefix. Later ids sort after earlier ones.
func NewID(prefix string) string {
	return fmt.Sprintf("%s_%010d%s", prefix, lastID.Add(1), strings.ToLower(rand.Text()[:16]))
}

// Now returns the time as Origin records it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// assign sets a field if the request gave a value for it.
func assign[T any](field, given *T) {
	if given != nil {
		*field = *given
	}
}

func compareFold(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }
