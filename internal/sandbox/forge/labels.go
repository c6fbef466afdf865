package forge

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/sandbox/status"
)

const maxPullLabels = 100

// Label is something that a repository's pull requests can carry.
type Label struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Color       string `json:"color"`
	Description string `json:"description"`
}

// LabelUpdate holds the fields to change.
type LabelUpdate struct{ Name, Color, Description *string }

var hexColor = regexp.MustCompile(`^[0-9a-fA-F]{6}$`)

// Label finds a label by its exact name.
func (r *Repo) Label(name string) (*Label, error) {
	name = strings.TrimSpace(name)
	return lookup(r.Labels, "label", name, func(l *Label) bool { return l.Name == name })
}

// CreateLabel adds a label.
func (r *Repo) CreateLabel(l Label) (*Label, error) {
	l.ID = NewID("lbl")
	if err := r.checkLabel(&l); err != nil {
		return nil, err
	}
	r.addLabels(&l)
	return &l, nil
}

// UpdateLabel edits a label.
func (r *Repo) UpdateLabel(l *Label, in LabelUpdate) error {
	next := *l
	assign(&next.Name, in.Name)
	assign(&next.Color, in.Color)
	assign(&next.Description, in.Description)
	if err := r.checkLabel(&next); err != nil {
		return err
	}
	*l = next
	sortLabels(r.Labels)
	return nil
}

// DeleteLabel removes a label, from pull requests too.
func (r *Repo) DeleteLabel(l *Label) { r.Labels = without(r.Labels, l) }

func (r *Repo) checkLabel(l *Label) error {
	l.Name = strings.TrimSpace(l.Name)
	if !hexColor.MatchString(l.Color) {
		return status.Invalid("color", "must be six hex digits, without #")
	}
	if slices.ContainsFunc(r.Labels, func(other *Label) bool { return other.Name == l.Name && other.ID != l.ID }) {
		return status.AlreadyExists.Errorf("label %q already exists", l.Name)
	}
	return cmp.Or(status.Required("name", l.Name), status.MaxLength("name", l.Name, 50), status.MaxLength("description", l.Description, 255))
}

func (r *Repo) addLabels(labels ...*Label) {
	r.Labels = append(r.Labels, labels...)
	sortLabels(r.Labels)
}

func sortLabels(labels []*Label) {
	slices.SortFunc(labels, func(a, b *Label) int { return strings.Compare(a.Name, b.Name) })
}

// Labels returns the pull request's labels, in name order.
func (p *Pull) Labels() []*Label {
	return Filter(p.Repo.Labels, func(l *Label) bool { return slices.Contains(p.labels, l) })
}

// LabelNames names labels for a pull request.
type LabelNames struct {
	Labels        []string
	CreateMissing bool
}

// SetLabels makes keep and the labels named the pull request's whole set, all
// or nothing. It returns those that it had to create.
func (p *Pull) SetLabels(c *Caller, keep []*Label, in LabelNames) (created []*Label, err error) {
	if err := status.Count("labels", len(in.Labels), 0, maxPullLabels); err != nil {
		return nil, err
	}
	if in.CreateMissing {
		if err := cmp.Or(p.Repo.Authorize(c, ScopeLabelsWrite), p.Repo.writable()); err != nil {
			return nil, err
		}
	}
	created = []*Label{}
	var missing []string
	for _, name := range Unique(Map(in.Labels, strings.TrimSpace)) {
		label, err := p.Repo.Label(name)
		similar := Filter(slices.Concat(p.Repo.Labels, created), func(l *Label) bool { return strings.EqualFold(l.Name, name) })
		switch {
		case err == nil:
		case !in.CreateMissing:
			missing = append(missing, name)
		case len(similar) > 1:
			return nil, status.Invalid("labels", "%q matches several labels", name)
		case len(similar) == 1:
			label = similar[0]
		default:
			label = &Label{ID: NewID("lbl"), Name: name, Color: "ededed"}
			if err := p.Repo.checkLabel(label); err != nil {
				return nil, err
			}
			created = append(created, label)
		}
		keep = append(keep, label)
	}
	if len(missing) > 0 {
		return nil, status.NotFound.Errorf("labels not found: %q", missing)
	}
	if keep = Unique(keep); len(keep) > maxPullLabels {
		return nil, status.FailedPrecondition.Errorf("a pull request can have at most %d labels", maxPullLabels)
	}
	p.Repo.addLabels(created...)
	p.labels = keep
	p.touch()
	return created, nil
}

// RemoveLabel takes a label off the pull request.
func (p *Pull) RemoveLabel(name string) error {
	label, err := lookup(p.Labels(), "label", name, func(l *Label) bool { return l.Name == strings.TrimSpace(name) })
	if err == nil {
		p.labels = without(p.labels, label)
		p.touch()
	}
	return err
}
