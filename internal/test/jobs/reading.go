package jobs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"origin-mcp/internal/test/jobs/source"
)

// shortSHA is how much of a SHA an answer must give.
const shortSHA = 7

func findFiles(s *scene) task {
	extension := s.survey.extension(100)
	matching := func(paths []string) []string {
		return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !strings.EqualFold(path.Ext(name), extension) })
	}
	want := matching(s.survey.paths)
	slices.Sort(want)
	return task{
		budget: Budget{Calls: 1, Bytes: len(strings.Join(want, "\n")) * 13 / 10},
		withTools: func(a *agent) {
			same("the paths", want, texts(a.call("find_files", object{"pattern": "*" + extension}).Get("paths")))
		},
		withGit: func(c clone, _ client) { same("the paths", want, matching(c.lines("ls-files"))) },
		withREST: func(c client) {
			same("the paths", want, matching(texts(c.get(project+"/git/trees/HEAD?recursive=true").Get(`tree.#(type!="tree")#.path`))))
		},
	}
}

// busyFile returns the source file that recent commits changed the most.
func (s *scene) busyFile() source.Change {
	changes := map[string]int{}
	for _, name := range s.local.lines("log", "--max-count=500", "--format=", "--name-only", s.survey.head) {
		changes[name]++
	}
	return slices.MaxFunc(s.survey.code(100), func(a, b source.Change) int { return changes[a.Path] - changes[b.Path] })
}

func blameLine(s *scene) task {
	file := s.busyFile()
	line := strings.Count(file.Content, "\n") / 2
	blame := []string{"blame", "--porcelain", fmt.Sprintf("-L%d,%d", line, line), s.survey.head, "--", file.Path}
	sha := s.local.git(blame...)[:shortSHA]
	want := append(s.local.lines("show", "--no-patch", "--format=%an%n%s", sha), sha)
	return task{
		budget: Budget{Calls: 1, Bytes: 1000},
		withTools: func(a *agent) {
			text := a.call("blame", object{"path": file.Path, "startLine": line, "endLine": line}).text()
			for _, part := range want {
				mentions(text, part)
			}
		},
		withGit: func(c clone, _ client) { mentions(c.git(blame...), sha) },
	}
}

// logged returns the SHA and the first line of the message of each commit that git log gives.
func (s *scene) logged(args ...string) (parts []string) {
	for commit := range strings.SplitSeq(strings.TrimSuffix(s.local.raw(append([]string{"log", "-z", "--format=%H %B"}, args...)...), "\x00"), "\x00") {
		sha, message, _ := strings.Cut(commit, " ")
		subject, _, _ := strings.Cut(message, "\n")
		parts = append(parts, sha[:shortSHA], strings.TrimSpace(subject))
	}
	return parts
}

func followFile(s *scene) task {
	file := s.busyFile()
	moved := path.Join(path.Dir(file.Path), "moved_"+path.Base(file.Path))
	head := s.commit(s.survey.head, "Rename a file", source.Change{From: file.Path, Path: moved})
	branch := s.push("renamed", head)
	log := []string{"--follow", "--max-count=30", head, "--", moved}
	want := s.logged(log...)
	return task{
		budget: Budget{Calls: 1, Bytes: 5000},
		withTools: func(a *agent) {
			mentions(a.call("list_commits", object{"view": "oneline", "ref": branch, "path": moved, "follow": true}).text(), want...)
		},
		withGit: func(c clone, _ client) { mentions(c.git(append([]string{"log", "--oneline"}, log...)...), want...) },
	}
}

func listSubjects(s *scene) task {
	want := s.logged("--max-count=30", s.survey.head)
	return task{
		budget:    Budget{Calls: 1, Bytes: 5000},
		withTools: func(a *agent) { mentions(a.call("list_commits", object{"view": "oneline"}).text(), want...) },
		withGit:   func(c clone, _ client) { mentions(c.git("log", "--oneline", "--max-count=30"), want...) },
		withREST: func(c client) {
			mentions(answer{c.get(project + "/commits").Get("commits.#.[sha,commit.message]")}.text(), want...)
		},
	}
}
