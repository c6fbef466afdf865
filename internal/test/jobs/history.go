package jobs

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"origin-mcp/internal/test/jobs/source"
)

// markers matches a conflict from its first marker to its last.
var markers = regexp.MustCompile(`(?s)<{7}.*>{7}[^\n]*`)

func updateBranch(s *scene) task {
	const ours, theirs, both = "// Retry three times.", "// Wait a second between tries.", "// Retry three times, a second apart."
	files := s.survey.code(3)
	mine, other := withLine(files[1], 20, "// A change on the branch."), withLine(files[2], 20, "// A change on the base.")
	head := s.commit(s.survey.head, "Retry", withLine(files[0], 20, ours), mine)
	branch := s.push("topic", head)
	number := s.author().open("Retry", branch, s.push("trunk", s.survey.head))
	moved := s.commit(s.survey.head, "Wait", withLine(files[0], 20, theirs), other)
	base := s.push("trunk", moved)
	resolved := withLine(files[0], 20, both)
	return task{
		budget: Budget{Calls: 2, Bytes: 4000},
		withTools: func(a *agent) {
			conflict := a.call("update_pull_request_branch", object{"number": number}).Get("conflicts.0")
			hunk := conflict.Get("hunks.0.content").String()
			mentions(hunk, ours, theirs)
			a.call("update_pull_request_branch", object{"number": number, "resolutions": []object{{
				"path": conflict.Get("path").String(), "id": conflict.Get("id").String(),
				"replacements": []object{{"oldText": markers.FindString(hunk), "newText": both}},
			}}})
		},
		withGit: func(c clone, _ client) {
			c.git("switch", "--quiet", branch)
			output, _ := c.dir.Git(c.ctx, nil, "merge", "origin/"+base) // A conflict is an exit code.
			mentions(output, "CONFLICT", resolved.Path)
			c.write(resolved.Path, resolved.Content)
			c.publish(branch, "Merge the base")
		},
		check: func() { s.expect(branch, s.commit(head, "Merge the base", resolved, other), head, moved) },
	}
}

// A fix is a pull request that was squashed into its base.
type fix struct {
	number      int64
	base, sha   string
	before, now []source.Change
}

func (s *scene) mergeFix() fix {
	f := fix{base: s.push("trunk", s.survey.head), before: s.survey.code(3)}
	for _, file := range f.before {
		f.now = append(f.now, withLine(file, 10, "// The fix."))
	}
	f.number = s.merge("Fix the bug", s.commit(s.commit(s.survey.head, "Start the fix", f.now[0]), "Finish the fix", f.now[1:]...), f.base, "squash")
	f.sha = s.fetch(f.base)
	return f
}

// apply is the task of picking or reverting a fix on a new branch, and proposing
// that. The base has changed one of the same files.
func (s *scene) apply(tool string, f fix, start string, from, to []source.Change) task {
	const title, unrelated = "Apply the change", "// A later change."
	tip := s.commit(start, "Change something else", withLine(from[0], 30, unrelated))
	base, branch := s.push("target", tip), s.branch("applied")
	return task{
		budget: Budget{Calls: 2, Bytes: 2000},
		withTools: func(a *agent) {
			a.call(tool, object{"number": f.number, "branch": branch, "base": base})
			a.call("create_pull_request", object{"title": title, "head": branch, "base": base})
		},
		withGit: func(c clone, api client) {
			sha := api.get("%s", pull(f.number)).Get("mergeCommitSha").String()
			c.git("switch", "--quiet", base)
			c.git(strings.ReplaceAll(tool, "_", "-"), "--no-edit", sha)
			c.push(branch)
			api.open(title, branch, base)
		},
		check: func() {
			s.expect(branch, s.commit(tip, title, withLine(to[0], 30, unrelated), to[1], to[2]), tip)
			same("the open pull requests", []string{title}, texts(s.author().get(project+"/pulls?head=%s&base=%s", branch, base).Get("pullRequests.#.title")))
		},
	}
}

func backport(s *scene) task {
	f := s.mergeFix()
	return s.apply("cherry_pick", f, s.survey.head, f.before, f.now)
}

func revert(s *scene) task {
	f := s.mergeFix()
	return s.apply("revert", f, f.sha, f.now, f.before)
}

func releaseNotes(s *scene) task {
	files := s.survey.code(6)
	const released = "Release the last version"
	tagged := s.commit(s.survey.head, released, withLine(files[5], 10, "// Released."))
	tag, base := strings.TrimSuffix(s.prefix, "/")+"-v1", s.push("trunk", tagged)
	s.local.git("push", "--quiet", "origin", tagged+":refs/tags/"+tag)
	var want []string
	for i, file := range files[:5] {
		// Each was written before the tag and merged after it, so no date gives the range.
		sha := s.commitAt(time.Now().Add(-time.Hour), s.survey.head, fmt.Sprint("Write feature ", i), withLine(file, 10, "// A feature."))
		title := fmt.Sprint("Add feature ", i)
		s.merge(title, sha, base, []string{"merge", "squash"}[i%2])
		want = append(want, title)
	}
	for _, sha := range s.local.lines("rev-list", tagged+".."+s.fetch(base)) {
		want = append(want, sha[:shortSHA])
	}
	judge := func(text string) {
		for _, part := range want {
			mentions(text, part)
		}
		omits(text, released)
	}
	return task{
		budget: Budget{Calls: 1},
		withTools: func(a *agent) {
			judge(a.call("compare_commits", object{"view": "commits", "base": tag, "head": base}).text())
		},
		withGit: func(c clone, api client) {
			merges := strings.Join(c.lines("rev-list", "--first-parent", tag+"..origin/"+base), "&mergeCommitShas=")
			judge(c.git("log", "--oneline", tag+"..origin/"+base) + api.get(project+"/pulls?state=merged&mergeCommitShas=%s", merges).Get("pullRequests.#.title").Raw)
		},
	}
}
