package git

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Signature says who wrote something and when, in their own time zone.
type Signature struct {
	Name, Email string
	Date        time.Time
}

// MarshalJSON spells out the offset, even that of UTC.
func (s Signature) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]string{"name": s.Name, "email": s.Email, "date": s.Date.Format("2006-01-02T15:04:05-07:00")})
}

func (s Signature) String() string {
	return fmt.Sprintf("%s <%s> %d %s", s.Name, s.Email, s.Date.Unix(), s.Date.Format("-0700"))
}

// parseSignature makes the best of malformed ones, which old histories have.
func parseSignature(line string) Signature {
	name, rest, _ := strings.Cut(line, "<")
	email, when, _ := strings.Cut(rest, ">")
	seconds, offset, _ := strings.Cut(strings.TrimSpace(when), " ")
	unix, _ := strconv.ParseInt(seconds, 10, 64)
	date := time.Unix(unix, 0).UTC()
	if zone, err := time.Parse("-0700", offset); err == nil {
		date = date.In(zone.Location())
	}
	if _, err := date.MarshalText(); err != nil {
		date = time.Unix(0, 0).UTC()
	}
	return Signature{strings.TrimSpace(name), email, date}
}

// Commit is a commit object.
type Commit struct {
	SHA, Tree, Message string
	Parents            []string
	Author, Committer  Signature
}

// Tag is an annotated tag.
type Tag struct {
	SHA     string    `json:"sha"`
	Name    string    `json:"tag"`
	Message string    `json:"message"`
	Tagger  Signature `json:"tagger"`
	Object  Object    `json:"object"`
}

// parseObject splits a commit or a tag into its headers and its message.
func parseObject(data []byte) (headers map[string]string, parents []string, message string) {
	head, message, _ := strings.Cut(string(data), "\n\n")
	headers = map[string]string{}
	for line := range strings.SplitSeq(head, "\n") {
		key, value, _ := strings.Cut(line, " ")
		headers[key] = value
		if key == "parent" {
			parents = append(parents, value)
		}
	}
	return headers, parents, message
}

// Tag reads an annotated tag.
func (r *Repo) Tag(sha string) (Tag, error) {
	data, err := r.Read(sha)
	h, _, message := parseObject(data)
	return Tag{sha, h["tag"], message, parseSignature(h["tagger"]), Object{h["object"], h["type"]}}, err
}

// Commits reads commits, in the order given.
func (r *Repo) Commits(shas ...string) ([]Commit, error) {
	commits := make([]Commit, len(shas))
	return commits, r.ReadEach(shas, func(i int, data []byte) bool {
		h, parents, message := parseObject(data)
		if slices.Contains(r.shallow, shas[i]) {
			parents = nil // as git log shows it
		}
		commits[i] = Commit{shas[i], h["tree"], message, parents, parseSignature(h["author"]), parseSignature(h["committer"])}
		return true
	})
}

// Log returns up to limit commits from tip back, after skipping some. With a
// path it keeps those that touch it.
func (r *Repo) Log(tip, path string, skip, limit int) ([]Commit, error) {
	args := []string{"rev-list", "--full-history", "--skip=" + strconv.Itoa(skip), "--max-count=" + strconv.Itoa(limit), tip, "--"}
	if path != "" {
		args = append(args, path)
	}
	out, err := r.run("", args...)
	if err != nil {
		return nil, err
	}
	return r.Commits(strings.Fields(out)...)
}

// Between returns the commits that head has and base lacks, oldest first.
func (r *Repo) Between(base, head string) ([]string, error) {
	out, err := r.run("", "rev-list", "--topo-order", "--reverse", head, "^"+base, "--")
	return strings.Fields(out), err
}

// Distance counts the commits that only head has and that only base has.
func (r *Repo) Distance(base, head string) (ahead, behind int, err error) {
	out, err := r.run("", "rev-list", "--left-right", "--count", head+"..."+base, "--")
	if err == nil {
		_, err = fmt.Sscan(out, &ahead, &behind)
	}
	return ahead, behind, err
}

// MergeBase returns two commits' best common ancestor, or "" if they have none.
func (r *Repo) MergeBase(a, b string) (string, error) {
	out, err := r.run("", "merge-base", a, b)
	if saidNo(err) {
		return "", nil
	}
	return out, err
}

// Reaches reports whether commit is tip or one of its ancestors.
func (r *Repo) Reaches(tip, commit string) (bool, error) {
	base, err := r.MergeBase(tip, commit)
	return base == commit, err
}

// AddsMerges reports whether an update brings merge commits onto its ref. A
// new ref is measured against the branches that exist.
func (r *Repo) AddsMerges(u Update) (bool, error) {
	known := u.Old
	if known == "" {
		known = "--branches"
	}
	out, err := r.run("", "rev-list", "--merges", "--max-count=1", u.New, "--not", known, "--")
	return out != "", err
}
