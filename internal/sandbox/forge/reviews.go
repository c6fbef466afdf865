package forge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"origin-mcp/internal/sandbox/status"
)

// The verdicts that decide something. The third is "comment".
const (
	Approve        = "approve"
	RequestChanges = "request_changes"
)

// Review is a submitted review.
type Review struct {
	ID          string     `json:"id"`
	Author      Actor      `json:"author"`
	Verdict     string     `json:"verdict"`
	Body        string     `json:"body"`
	SubmittedAt time.Time  `json:"submittedAt"`
	Version     VersionRef `json:"pullRequestVersion"`
	Dismissal   Dismissal  `json:"dismissal,omitzero"`
}

// Dismissal records why a review no longer counts.
type Dismissal struct {
	By      Actor     `json:"dismissedBy"`
	At      time.Time `json:"dismissedAt"`
	Message string    `json:"message"`
}

func (r *Review) stands() bool { return r.Verdict != "comment" && r.Dismissal.At.IsZero() }

// NewReview is a review to submit, with its comments.
type NewReview struct {
	Verdict, Body, VersionNumber string
	Comments                     []NewComment
}

// CreateReview submits a review and its comments, all or nothing.
func (p *Pull) CreateReview(c *Caller, in NewReview) (*Review, error) {
	v, err := p.version(in.VersionNumber)
	if err := cmp.Or(err, status.MaxLength("body", in.Body, maxBody), status.Count("comments", len(in.Comments), 0, 50)); err != nil {
		return nil, err
	}
	if in.Verdict == Approve && c.is(p.Author) {
		return nil, status.FailedPrecondition.Errorf("you cannot approve your own pull request")
	}
	comments := make([]*Comment, len(in.Comments))
	for i, comment := range in.Comments {
		if comments[i], err = p.draftComment(c, v, fmt.Sprintf("comments[%d].", i), comment); err != nil {
			return nil, err
		}
	}
	review := &Review{ID: NewID("rev"), Author: c.Actor(), Verdict: in.Verdict, Body: in.Body, SubmittedAt: Now(), Version: v.VersionRef}
	for _, earlier := range p.Reviews {
		if review.stands() && earlier.stands() && c.is(earlier.Author) {
			earlier.Dismissal = Dismissal{c.Actor(), Now(), "Superseded by a later review."}
		}
	}
	p.Reviews = append(p.Reviews, review)
	p.Comments = append(p.Comments, comments...)
	p.Requested.Users = without(p.Requested.Users, c.User)
	p.Requested.Groups = Filter(p.Requested.Groups, func(g *Group) bool { return !g.Has(c.User) })
	p.touch()
	return review, nil
}

func (p *Pull) review(id string) (*Review, error) {
	return lookup(p.Reviews, "review", id, func(r *Review) bool { return r.ID == id })
}

// UpdateReview rewrites the text of the caller's own review.
func (p *Pull) UpdateReview(c *Caller, id, body string) (*Review, error) {
	review, err := p.review(id)
	if err := cmp.Or(checkBody("body", body), err); err != nil {
		return nil, err
	}
	if !c.is(review.Author) {
		return nil, status.PermissionDenied.Errorf("only its author can edit a review")
	}
	review.Body = body
	return review, nil
}

// DismissReview stops a review's verdict from counting.
func (p *Pull) DismissReview(c *Caller, id, message string) (*Review, error) {
	review, err := p.review(id)
	if err := cmp.Or(checkBody("message", message), err); err != nil {
		return nil, err
	}
	if !review.stands() {
		return nil, status.FailedPrecondition.Errorf("only an approval or a request for changes can be dismissed, and only once")
	}
	if review.Verdict == RequestChanges && !c.is(review.Author) {
		if err := p.Repo.Authorize(c, ScopeContentsWrite); err != nil {
			return nil, err
		}
	}
	review.Dismissal = Dismissal{c.Actor(), Now(), message}
	p.touch()
	return review, nil
}

// Standing returns the reviews with a verdict that count: those not dismissed,
// from the app or from users who can write.
func (p *Pull) Standing(verdict string) []*Review {
	return Filter(p.Reviews, func(r *Review) bool {
		return r.Verdict == verdict && r.stands() &&
			(r.Author.User == nil || p.Repo.Permission(p.Repo.Namespace.forge.User(r.Author.ID())) >= Write)
	})
}

// Reviewers are users and groups who are asked to review.
type Reviewers struct {
	Users  []*User
	Groups []*Group
}

// ReviewerNames names users by id or email, and groups by id or slug.
type ReviewerNames struct{ Users, Groups []string }

func (r *Repo) reviewers(names ReviewerNames) (found Reviewers, err error) {
	f := r.Namespace.forge
	for _, name := range without(Map(names.Users, strings.TrimSpace), "") {
		user := f.User(name)
		if user == nil {
			return found, status.Invalid("users", "%q matches no reviewer candidate", name)
		}
		found.Users = append(found.Users, user)
	}
	for _, name := range without(Map(names.Groups, strings.TrimSpace), "") {
		group := f.Group(strings.TrimPrefix(name, r.Namespace.Slug+"/"))
		if group == nil {
			return found, status.Invalid("groups", "%q matches no reviewer candidate", name)
		}
		found.Groups = append(found.Groups, group)
	}
	if len(found.Users)+len(found.Groups) == 0 {
		return found, status.Invalid("users", "name at least one user or group")
	}
	return Reviewers{Unique(found.Users), Unique(found.Groups)}, nil
}

// RequestReviewers asks for reviews, and returns whom it asked.
func (p *Pull) RequestReviewers(names ReviewerNames) (Reviewers, error) {
	asked, err := p.Repo.reviewers(names)
	if err != nil {
		return asked, err
	}
	for _, user := range asked.Users {
		if p.Repo.Permission(user) == None {
			return asked, status.PermissionDenied.Errorf("user %s cannot review: they have no access to %s", user.ID, p.Repo.FullName())
		}
	}
	p.Requested = Reviewers{Unique(slices.Concat(p.Requested.Users, asked.Users)), Unique(slices.Concat(p.Requested.Groups, asked.Groups))}
	p.touch()
	return asked, nil
}

// RemoveReviewers withdraws requests for reviews.
func (p *Pull) RemoveReviewers(names ReviewerNames) error {
	named, err := p.Repo.reviewers(names)
	if err == nil {
		p.Requested = Reviewers{without(p.Requested.Users, named.Users...), without(p.Requested.Groups, named.Groups...)}
		p.touch()
	}
	return err
}
