// Package weblink reads the links that people paste, and turns them into a tool's
// arguments. A link is never fetched.
package weblink

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MaxLength is that of the longest link, in bytes.
const MaxLength = 8192

// gitHost serves clone URLs that do not start with /git/.
const gitHost = "origin.cursor.com"

// A Link is what a link names: a repository, and at most one thing in it. A commit
// may come with the pull request that shows it.
type Link struct {
	Owner, Name string

	// Number is a pull request's, and Comment the id of a comment on it.
	Number  int64
	Comment string

	Commit string

	// Place is a ref and then any path, with slashes between and within both. Only
	// the repository's refs can say where the one ends.
	Place              string
	StartLine, EndLine int64
}

// The errors never quote a link, which may hold a password.
var (
	errForm   = errors.New("must be a link to Origin: https://cursor.com/codebase/OWNER/NAME, alone or with /pull/NUMBER, /commit/SHA or /blob/REF/PATH")
	errNumber = errors.New("has no pull request's number after /pull/")
	errCommit = errors.New("has no SHA after /commit/")
	errLines  = errors.New("must give lines as #L10 or #L10-L20")
)

var (
	name    = regexp.MustCompile(`^[\w.-]+$`)
	sha     = regexp.MustCompile(`^[0-9a-fA-F]{5,64}$`)
	comment = regexp.MustCompile(`^discussion-([\w-]+)$`)
	// lines allows columns, and drops them.
	lines = regexp.MustCompile(`^L([1-9]\d{0,8})(?:C\d+)?(?:-L?([1-9]\d{0,8})(?:C\d+)?)?$`)
)

// Parse reads the link to a page, or a clone URL.
func Parse(text string) (Link, error) {
	if text = strings.Trim(text, " \t\r\n<>"); !strings.Contains(text, "://") {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || len(text) > MaxLength || address.Scheme != "https" && address.Scheme != "http" {
		return Link{}, errForm
	}
	segments := strings.Split(strings.Trim(address.Path, "/"), "/")
	if slices.ContainsFunc(segments, func(s string) bool { return s == "" || s == "." || s == ".." }) {
		return Link{}, errForm
	}
	switch {
	case len(segments) >= 3 && segments[0] == "codebase":
		return page(segments[1], segments[2], segments[3:], address.Fragment)
	case len(segments) == 3 && segments[0] == "git", len(segments) == 2 && strings.EqualFold(address.Hostname(), gitHost):
		last := len(segments) - 1
		return page(segments[last-1], strings.TrimSuffix(segments[last], ".git"), nil, "")
	}
	return Link{}, errForm
}

func page(owner, repository string, rest []string, fragment string) (Link, error) {
	if !name.MatchString(owner) || !name.MatchString(repository) {
		return Link{}, errForm
	}
	l := Link{Owner: owner, Name: repository}
	if len(rest) < 2 {
		return l, nil // The repository's own page, or one of its tabs.
	}
	var err error
	switch rest[0] {
	case "pull":
		if l.Number, err = strconv.ParseInt(rest[1], 10, 64); err != nil || l.Number < 1 {
			return Link{}, errNumber
		}
		if parts := comment.FindStringSubmatch(fragment); parts != nil {
			l.Comment = parts[1]
		}
		if len(rest) > 3 && sha.MatchString(rest[3]) { // As in /pull/7/commits/SHA.
			l.Commit = rest[3]
		}
	case "commit":
		if l.Commit = rest[1]; !sha.MatchString(l.Commit) {
			return Link{}, errCommit
		}
	case "blob", "tree":
		l.Place = strings.Join(rest[1:], "/")
		if l.StartLine, l.EndLine, err = lineRange(fragment); err != nil {
			return Link{}, err
		}
	default:
		return Link{}, errForm
	}
	return l, nil
}

// lineRange gives zeros for a fragment that is about something else, such as a heading.
func lineRange(fragment string) (start, end int64, err error) {
	parts := lines.FindStringSubmatch(fragment)
	if parts == nil {
		if len(fragment) > 1 && fragment[0] == 'L' && '0' <= fragment[1] && fragment[1] <= '9' {
			err = errLines
		}
		return 0, 0, err
	}
	start, _ = strconv.ParseInt(parts[1], 10, 64) // The pattern allows only what fits.
	if end, err = strconv.ParseInt(parts[2], 10, 64); err != nil {
		end = start
	}
	return min(start, end), max(start, end), nil
}
