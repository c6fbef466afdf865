package git

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"origin-mcp/internal/fault"
)

func forked(t *testing.T) *origin {
	o := newOrigin(t, dialect{})
	o.fork(files{}, files{"f": "a\n"}, files{"g": "b\n"})
	return o
}

func TestAPushIsLeasedAndAtomic(t *testing.T) {
	t.Parallel()
	o := forked(t)
	o.commit(snapshot{"child", files{"f": "a\n", "h": ""}, []string{"feature"}})
	w, feature, child := o.open(), o.side("feature"), o.side("child")
	outcome := must(w.Rebase(t.Context(), o.side("main"), []Branch{{Side: feature}, {Side: child, Parent: "feature"}}, tester, nil))
	o.commit(snapshot{"child", files{"theirs": ""}, []string{"child"}})
	theirs := o.side("child")
	err := w.Push(t.Context(), Move{"feature", feature.SHA, outcome.Heads[0]}, Move{"child", child.SHA, outcome.Heads[1]})
	if !fault.Is(err, fault.Aborted) || o.side("feature") != feature || o.side("child") != theirs {
		t.Errorf("got %v, or a branch moved", err)
	}
}

// It is not parallel: a process that another test starts could hold the hook open
// as it is written, and then it cannot be run.
func TestAFailedPushSaysWhatHappened(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	o := forked(t)
	must(0, os.Mkdir(o.dir+"/.git/hooks", 0o700))
	must(0, os.WriteFile(o.dir+"/.git/hooks/pre-receive", []byte("#!/bin/sh\necho 'rule: no merges'\nexit 1\n"), 0o700))
	for phrase, c := range map[string]struct {
		answer         http.HandlerFunc
		code           fault.Code
		mayHaveApplied bool
	}{
		"rule: no merges":  {o.backend.ServeHTTP, fault.FailedPrecondition, false},
		"403: not [token]": {func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not "+testToken, http.StatusForbidden) }, fault.PermissionDenied, false},
		"no redirect": {func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
		}, fault.FailedPrecondition, false},
		"502":                   {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }, fault.Unavailable, true},
		"EOF":                   {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, fault.Unavailable, true},
		"not in git's protocol": {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }, fault.Unavailable, true},
	} {
		pushes := make(chan bool, 9)
		o.intercept.Store(new(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "receive-pack") {
				o.backend.ServeHTTP(w, r)
				return
			}
			pushes <- true
			c.answer(w, r)
		})))
		_, err := o.merge()
		wantError(t, err, phrase)
		if f, _ := errors.AsType[*fault.Failure](err); f.Code != c.code || f.MayHaveApplied != c.mayHaveApplied || len(pushes) != 1 {
			t.Errorf("%s: %+v after %d pushes", phrase, *f, len(pushes))
		}
	}
}

func TestTheMachinesConfigurationDoesNotApply(t *testing.T) {
	o := newOrigin(t, dialect{})
	o.fork(files{"f": "a\n"}, files{"f": "b\n"}, files{"f": "c\n"})
	home := t.TempDir()
	must(0, os.Mkdir(home+"/git", 0o700))
	must(0, os.WriteFile(home+"/git/attributes", []byte("* merge=union\n"), 0o600))
	must(0, os.WriteFile(home+"/.gitconfig", []byte("[merge]\ndefault = union\n"), 0o600))
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("GIT_CONFIG_PARAMETERS", "'merge.default=union'")
	if must(o.merge()).Stop == nil {
		t.Error("the machine's merge driver ran")
	}
}

func TestScratchRepositoriesAreLimitedAndRemoved(t *testing.T) {
	o, temporary := forked(t), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	must(o.merge())
	o.program.maxFetched = 100
	_, err := o.merge()
	wantError(t, err, "the most that a call fetches")

	o.program.turns = newTurns(1, 1)
	ctx, cancel := context.WithCancel(t.Context())
	s := must(o.program.Open(ctx, o))
	if mode := must(os.Stat(s.dir)).Mode().Perm(); mode != 0o700 {
		t.Errorf("mode %o", mode)
	}
	cancel()
	_, err = o.program.Open(ctx, o)
	wantError(t, err, "other calls were using git")
	_, err = s.Range(ctx, o.side("main").SHA)
	wantError(t, err, "cancelled")
	s.Close()

	o.program.turns = newTurns(2, 2)
	o.open()
	o.program.Abandon()
	_, err = o.program.Open(t.Context(), o)
	wantError(t, err, "the server is stopping")

	abandoned, fresh := temporary+"/origin-mcp-git-1", temporary+"/origin-mcp-git-2"
	must(0, errors.Join(os.Mkdir(abandoned, 0o700), os.Mkdir(fresh, 0o700)))
	must(0, os.Chtimes(abandoned, time.Time{}, time.Now().AddDate(0, 0, -2)))
	Sweep()
	if left := must(filepath.Glob(temporary + "/*")); len(left) != 1 || left[0] != fresh {
		t.Errorf("left: %q", left)
	}
}

func TestFindSaysWhyNot(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	_, err := Find()
	wantError(t, err, "not on the PATH")
	must(0, os.WriteFile(dir+"/git", []byte("#!/bin/sh\necho 'git version 2.37.1 (Apple Git-137.1)'\n"), 0o700))
	_, err = Find()
	wantError(t, err, "is git 2.37.1")
}
