package forge

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"origin-mcp/internal/sandbox/git"
	"origin-mcp/internal/sandbox/status"
)

// Thread is a discussion: general, of a file, or of some of its lines.
type Thread struct {
	ID      string     `json:"id"`
	Version VersionRef `json:"version,omitzero"`
	Anchor
	ResolvedAt time.Time `json:"resolvedAt,omitzero"`
	CreatedAt  time.Time `json:"createdAt"`
	UpdatedAt  time.Time `json:"updatedAt"`
}

// Anchor is a place in a version's diff.
type Anchor struct {
	Path      string `json:"path"`
	Side      string `json:"side"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
}

// noSide is how Origin spells the side of a general thread.
const noSide = "PULL_REQUEST_COMMENT_SIDE_UNSPECIFIED"

// Comment is one comment in a thread.
type Comment struct {
	ID        string     `json:"id"`
	Thread    *Thread    `json:"thread"`
	Body      string     `json:"body"`
	Author    Actor      `json:"author"`
	CreatedAt time.Time  `json:"createdAt"`
	UpdatedAt time.Time  `json:"updatedAt"`
	Reactions []Reaction `json:"reactions"`
	pull      *Pull
}

// Reaction is someone's emoji on a comment.
type Reaction struct {
	Content string `json:"content,omitempty"`
	Reactor Actor  `json:"reactor"`
	Emoji   string `json:"emoji"`
}

// NewComment is a reply, or the start of a thread.
type NewComment struct {
	Body, ThreadID string
	Inline         *Anchor
	File           *struct{ Path string }
}

func checkBody(field, body string) error {
	return cmp.Or(status.Required(field, body), status.MaxLength(field, body, maxBody))
}

// CreateComment posts a comment. A new thread is on the version numbered, or the latest.
func (p *Pull) CreateComment(c *Caller, versionNumber string, in NewComment) (*Comment, error) {
	if in.ThreadID != "" && cmp.Or(versionNumber, "0") != "0" {
		return nil, status.Invalid("versionNumber", "cannot be given with threadId")
	}
	v, err := p.version(versionNumber)
	if err != nil {
		return nil, err
	}
	comment, err := p.draftComment(c, v, "", in)
	if err == nil {
		p.Comments = append(p.Comments, comment)
		p.touch()
	}
	return comment, err
}

// draftComment checks a comment without posting it. Errors name fields after prefix.
func (p *Pull) draftComment(c *Caller, v *Version, prefix string, in NewComment) (*Comment, error) {
	err := checkBody(prefix+"body", in.Body)
	now := Now()
	thread := &Thread{ID: NewID("cth"), Version: v.VersionRef, Anchor: Anchor{Side: noSide}, CreatedAt: now, UpdatedAt: now}
	switch {
	case err != nil, in.ThreadID == "" && in.Inline == nil && in.File == nil:
	case !ExactlyOne(in.ThreadID != "", in.Inline != nil, in.File != nil):
		err = status.Invalid(prefix+"threadId", "give at most one of threadId, inline and file")
	case in.ThreadID != "":
		thread, err = findThread(p.Comments, in.ThreadID)
	case in.File != nil:
		thread.Anchor, err = p.anchorFile(v, prefix+"file.path", in.File.Path)
	default:
		thread.Anchor, err = *in.Inline, p.checkLines(v, prefix+"inline", *in.Inline)
	}
	return &Comment{ID: NewID("cmt"), Thread: thread, Body: in.Body, Author: c.Actor(), CreatedAt: now, UpdatedAt: now, pull: p}, err
}

func (p *Pull) changedFile(v *Version, field, path string) (git.FileDiff, error) {
	files, err := p.Files(v)
	if i := slices.IndexFunc(files, func(f git.FileDiff) bool { return f.Path == path }); i >= 0 {
		return files[i], nil
	}
	return git.FileDiff{}, cmp.Or(err, status.Invalid(field, "%q is not in the diff of version %d", path, v.Number))
}

func (p *Pull) anchorFile(v *Version, field, path string) (Anchor, error) {
	file, err := p.changedFile(v, field, path)
	if file.Status == "removed" {
		return Anchor{Path: path, Side: "left"}, err
	}
	return Anchor{Path: path, Side: "right"}, err
}

func (p *Pull) checkLines(v *Version, field string, a Anchor) error {
	if a.StartLine < 1 || a.EndLine != 0 && a.EndLine < a.StartLine {
		return status.Invalid(field, "startLine must be at least 1, and endLine not before it")
	}
	file, err := p.changedFile(v, field+".path", a.Path)
	if err != nil {
		return err
	}
	commit, path, absent := v.HeadSHA, file.Path, "removed"
	if a.Side == "left" {
		commit, path, absent = v.mergeBase, cmp.Or(file.PreviousPath, file.Path), "added"
	}
	if file.Status == absent {
		return status.Invalid(field+".side", "%q was %s, so it has no lines on the %s", a.Path, absent, a.Side)
	}
	entry, _, err := p.Repo.Git.Entry(commit, path)
	var data []byte
	if err == nil && entry.Type == "blob" {
		data, err = p.Repo.Git.Read(entry.SHA)
	}
	if lines := len(slices.Collect(bytes.Lines(data))); err == nil && max(a.StartLine, a.EndLine) > lines {
		return status.Invalid(field, "%q has only %d lines on the %s", a.Path, lines, a.Side)
	}
	return err
}

func findThread(comments []*Comment, id string) (*Thread, error) {
	comment, err := lookup(comments, "thread", id, func(c *Comment) bool { return c.Thread.ID == id })
	if err != nil {
		return nil, err
	}
	return comment.Thread, nil
}

func (r *Repo) comments() []*Comment {
	return slices.Concat(Map(r.Pulls, func(p *Pull) []*Comment { return p.Comments })...)
}

// Comment finds a comment on any of the repository's pull requests.
func (r *Repo) Comment(id string) (*Comment, error) {
	return lookup(r.comments(), "comment", id, func(c *Comment) bool { return c.ID == id })
}

// ResolveThread resolves or reopens a thread.
func (r *Repo) ResolveThread(id string, resolved bool) (*Thread, error) {
	t, err := findThread(r.comments(), id)
	if err != nil {
		return nil, err
	}
	if wasResolved := !t.ResolvedAt.IsZero(); resolved != wasResolved {
		t.UpdatedAt, t.ResolvedAt = Now(), time.Time{}
		if resolved {
			t.ResolvedAt = t.UpdatedAt
		}
	}
	return t, nil
}

// Edit rewrites the caller's own comment.
func (m *Comment) Edit(c *Caller, body string) error {
	if err := checkBody("body", body); err != nil {
		return err
	}
	if !c.is(m.Author) {
		return status.PermissionDenied.Errorf("only its author can edit a comment")
	}
	m.Body, m.UpdatedAt = body, Now()
	return nil
}

// Delete removes the comment, for its author or for someone who can write.
func (m *Comment) Delete(c *Caller) error {
	if !c.is(m.Author) {
		if err := m.pull.Repo.Authorize(c, ScopeContentsWrite); err != nil {
			return err
		}
	}
	m.pull.Comments = without(m.pull.Comments, m)
	return nil
}

var emojiNames = map[string]string{
	"👍": "thumbs_up", "👎": "thumbs_down", "😄": "laugh", "🎉": "hooray",
	"😕": "confused", "\u2764\ufe0f": "heart", "🚀": "rocket", "👀": "eyes",
}

// React adds the caller's emoji, unless it is there.
func (m *Comment) React(c *Caller, emoji string) error {
	if emoji == "." || emoji == ".." || strings.ContainsFunc(emoji, unicode.IsControl) {
		return status.Invalid("emoji", "%q cannot be a reaction", emoji)
	}
	err := cmp.Or(status.Required("emoji", emoji), status.MaxLength("emoji", emoji, 32))
	if err == nil && !slices.ContainsFunc(m.Reactions, c.reacted(emoji)) {
		m.Reactions = append(m.Reactions, Reaction{emojiNames[emoji], c.Actor(), emoji})
	}
	return err
}

// Unreact withdraws the caller's emoji, if it is there.
func (m *Comment) Unreact(c *Caller, emoji string) {
	m.Reactions = slices.DeleteFunc(m.Reactions, c.reacted(emoji))
}

func (c *Caller) reacted(emoji string) func(Reaction) bool {
	return func(r Reaction) bool { return r.Emoji == emoji && c.is(r.Reactor) }
}
