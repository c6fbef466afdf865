// Package checkout finds which of Origin's repositories a directory is a clone of.
package checkout

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// patience bounds the questions to git, which a server's start waits for.
const patience = 3 * time.Second

// A Checkout is a working copy of a repository.
type Checkout struct {
	Owner, Name string
	// Branch is empty if HEAD is detached.
	Branch string
}

// Find reads the checkout that dir is in. It finds none unless its remotes name
// one repository on gitURL, or the remote "origin" names one of several.
func Find(ctx context.Context, dir, gitURL string) (found Checkout, ok bool) {
	if !underGit(dir) {
		return Checkout{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	git := func(args ...string) string {
		// Without git, there is simply nothing to find.
		output, _ := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).Output()
		return string(output)
	}

	branch := make(chan string, 1)
	go func() { branch <- strings.TrimSpace(git("branch", "--show-current")) }()
	candidates := map[Checkout]bool{}
	for line := range strings.Lines(git("remote", "--verbose")) {
		fields := strings.Fields(line)
		if len(fields) < 3 || fields[2] != "(fetch)" {
			continue
		}
		if repository, ok := parse(fields[1], gitURL); ok {
			found, candidates[repository] = repository, true
			if fields[0] == "origin" {
				candidates = map[Checkout]bool{repository: true}
				break
			}
		}
	}
	if len(candidates) != 1 {
		return Checkout{}, false
	}
	found.Branch = <-branch
	return found, true
}

// underGit reports whether dir or a parent has a .git. Asking git would add a
// third to the start of every server that is in no checkout.
func underGit(dir string) bool {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	for last := ""; err == nil && dir != last; last, dir = dir, filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
	}
	return false
}

var (
	// scpLike matches git's short form of an ssh address, user@host:path.
	scpLike        = regexp.MustCompile(`^([^/:]+):/?([^/].*)$`)
	repositoryPath = regexp.MustCompile(`^/(?:git/)?([\w.-]+)/([\w.-]+?)(?:\.git)?/?$`)
)

// parse returns the repository that a remote's address names on gitURL.
func parse(remote, gitURL string) (Checkout, bool) {
	base, err := url.Parse(gitURL)
	if err != nil {
		return Checkout{}, false
	}
	u, err := url.Parse(scpLike.ReplaceAllString(remote, "ssh://$1/$2"))
	if err != nil || !strings.EqualFold(u.Hostname(), base.Hostname()) || u.Scheme != "ssh" && port(u) != port(base) {
		return Checkout{}, false
	}
	path := u.Path
	if rest, ok := strings.CutPrefix(path, strings.TrimRight(base.Path, "/")+"/"); ok && strings.Contains(rest, "/") {
		path = "/" + rest
	}
	names := repositoryPath.FindStringSubmatch(path)
	if names == nil {
		return Checkout{}, false
	}
	return Checkout{Owner: names[1], Name: names[2]}, true
}

func port(u *url.URL) string {
	if u.Port() == "" && u.Scheme == "https" {
		return "443"
	}
	return u.Port()
}
