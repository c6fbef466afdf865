package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/fault"
)

// A Person is an author, a committer or a tagger.
type Person struct {
	Name, Email string
	// Date is now, if it is zero.
	Date time.Time
}

// A Draft is what a new commit says of itself.
type Draft struct {
	Message           string
	Author, Committer Person
}

// A Commit is one that exists.
type Commit struct {
	SHA, Tree string
	Parents   []string
	Draft
	// authorHeader and encodingHeader are whole lines, kept as they were.
	authorHeader, encodingHeader string
}

// Subject returns the first line of the message.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
	return strings.TrimSpace(subject)
}

// IsMerge reports whether c has several parents.
func (c *Commit) IsMerge() bool { return len(c.Parents) > 1 }

// header returns the line that names p in a role.
func (p Person) header(role string) (string, error) {
	if strings.TrimSpace(p.Name) == "" || strings.ContainsAny(p.Name+p.Email, "<>\r\n\x00") {
		return "", fault.Argument("the %s needs a name, and neither it nor the email may hold <, > or a line break", role)
	}
	if p.Date.IsZero() {
		p.Date = time.Now().UTC()
	}
	if p.Date.Unix() < 0 {
		return "", fault.Argument("the %s's date is before 1970, which git cannot record", role)
	}
	return fmt.Sprintf("%s %s <%s> %d %s\n", role, strings.TrimSpace(p.Name), p.Email, p.Date.Unix(), p.Date.Format("-0700")), nil
}

// parsePerson reads what it can: old histories hold lines of all kinds.
func parsePerson(line string) Person {
	name, rest, _ := strings.Cut(line, "<")
	email, rest, _ := strings.Cut(rest, ">")
	stamp, offset, _ := strings.Cut(strings.TrimSpace(rest), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	zone, _ := time.Parse("-0700", offset)
	return Person{strings.TrimSpace(name), email, time.Unix(seconds, 0).In(zone.Location())}
}

func parseCommit(sha, object string) *Commit {
	c := &Commit{SHA: sha}
	headers, message, _ := strings.Cut(object, "\n\n")
	c.Message = message
	for line := range strings.SplitSeq(headers, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case key == "tree" && fullSHA.MatchString(value):
			c.Tree = value
		case key == "parent" && fullSHA.MatchString(value):
			c.Parents = append(c.Parents, value)
		case key == "author":
			c.Author, c.authorHeader = parsePerson(value), line+"\n"
		case key == "committer":
			c.Committer = parsePerson(value)
		case key == "encoding":
			c.encodingHeader = line + "\n"
		}
	}
	return c
}

// read returns the content of objects, which must be of one kind.
func (s *Scratch) read(ctx context.Context, kind string, objects ...string) ([]string, error) {
	if len(objects) == 0 {
		return nil, nil
	}
	output, err := s.run(ctx, lines(objects), "cat-file", "--batch=%(objecttype) %(objectsize)", "--buffer")
	if err != nil {
		return nil, err
	}
	contents := make([]string, len(objects))
	for i, sha := range objects {
		header, rest, _ := strings.Cut(output, "\n")
		size, err := strconv.Atoi(strings.TrimPrefix(header, kind+" "))
		if err != nil {
			return nil, fault.New(fault.NotFound, "%s is not a %s of this repository", sha, kind)
		}
		contents[i], output = rest[:size], rest[size+1:]
	}
	return contents, nil
}

func (s *Scratch) commits(ctx context.Context, shas ...string) ([]*Commit, error) {
	objects, err := s.read(ctx, "commit", shas...)
	commits := make([]*Commit, len(objects))
	for i, object := range objects {
		commits[i] = parseCommit(shas[i], object)
	}
	return commits, err
}

func (s *Scratch) write(ctx context.Context, kind, content string) (string, error) {
	// Taken literally, since a rebase must keep an author that git now frowns on.
	sha, err := s.run(ctx, content, "hash-object", "-w", "--stdin", "--literally", "-t", kind)
	return strings.TrimSpace(sha), err
}

// commit writes a commit with like's message and author, and a new committer.
func (s *Scratch) commit(ctx context.Context, like Commit, committer Person, tree string, parents ...string) (*Commit, error) {
	committerHeader, err := committer.header("committer")
	if err == nil && like.authorHeader == "" {
		like.authorHeader, err = like.Author.header("author")
	}
	if err != nil {
		return nil, err
	}
	message, err := checkMessage(like.Message)
	if err != nil {
		return nil, err
	}
	object := "tree " + tree + "\n" + prefixedLines("parent ", parents) + like.authorHeader + committerHeader + like.encodingHeader + "\n" + message
	sha, err := s.write(ctx, "commit", object)
	return parseCommit(sha, object), err
}

// checkMessage returns message with the line end that git gives one.
func checkMessage(message string) (string, error) {
	if strings.Contains(message, "\x00") {
		return "", fault.Argument("the message holds a NUL, which git cannot record")
	}
	if message != "" && !strings.HasSuffix(message, "\n") {
		message += "\n"
	}
	return message, nil
}

// standIn writes a commit that is never pushed, for a command that takes no tree.
func (s *Scratch) standIn(ctx context.Context, tree string, parents ...string) (*Commit, error) {
	nobody := Person{Name: "scratch", Date: time.Unix(1, 0).UTC()}
	return s.commit(ctx, Commit{Draft: Draft{Author: nobody}}, nobody, tree, parents...)
}
