package jobs

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/test/jobs/source"
)

func changeLine(s *scene) task {
	const before, after, message = "// The limit is 10.", "// The limit is 20.", "Raise the limit"
	file := s.survey.code(1)[0]
	start := s.commit(s.survey.head, "State the limit", withLine(file, 20, before))
	branch := s.push("edit", start)
	edit := func(text string) string { return strings.Replace(text, before, after, 1) }
	return task{
		budget: Budget{Calls: 1, Bytes: 1000},
		withTools: func(a *agent) {
			replacements := []object{{"oldText": before, "newText": after}}
			a.call("commit_files", object{"branch": branch, "message": message, "files": []object{{"path": file.Path, "replacements": replacements}}})
		},
		withGit:  func(c clone, _ client) { c.rewrite(branch, message, edit, file.Path) },
		withREST: func(c client) { c.rewrite(branch, message, edit, func(string) []string { return []string{file.Path} }) },
		check:    func() { s.expect(branch, s.commit(start, message, withLine(file, 20, after)), start) },
	}
}

func renameSymbol(s *scene) task {
	symbol := s.survey.symbol(source.SymbolFiles)
	renamed, message := symbol+"V2", "Rename "+symbol
	word := regexp.MustCompile(`\b` + symbol + `\b`)
	edit := func(text string) string { return word.ReplaceAllString(text, renamed) }
	var paths []string
	var want []source.Change
	for _, file := range s.survey.files() {
		if strings.Contains(file.Content, symbol) && word.MatchString(file.Content) && !strings.Contains(file.Content, "\x00") {
			file.Content = edit(file.Content)
			paths, want = append(paths, file.Path), append(want, file)
		}
	}
	branch := s.push("rename", s.survey.head)
	return task{
		budget: Budget{Calls: 2, Bytes: 8000},
		withTools: func(a *agent) {
			everywhere := object{"oldText": symbol, "newText": renamed, "wholeWord": true}
			mentions(a.call("commit_files", object{"branch": branch, "message": message, "replaceEverywhere": everywhere}).text(), paths...)
		},
		withGit: func(c clone, _ client) { c.rewrite(branch, message, edit, c.lines("grep", "-Ilw", symbol)...) },
		withREST: func(c client) {
			c.rewrite(branch, message, edit, func(head string) []string {
				found := texts(c.post(project+":grep", object{"query": word.String(), "ref": head}).Get("matches.#.path"))
				return slices.Compact(slices.Sorted(slices.Values(found)))
			})
		},
		check: func() { s.expect(branch, s.commit(s.survey.head, message, want...), s.survey.head) },
	}
}

func moveFolder(s *scene) task {
	const message, executables = "Move a folder", 13
	from := s.survey.folder(25)
	to := path.Join(path.Dir(from), "moved")
	var scripts []source.Change
	for _, file := range s.survey.files() {
		if strings.HasPrefix(file.Path, from+"/") && len(scripts) < executables {
			file.Mode = source.Executable
			scripts = append(scripts, file)
		}
	}
	start := s.commit(s.survey.head, "Make some files executable", scripts...)
	branch := s.push("move", start)
	return task{
		budget: Budget{Calls: 1, Bytes: 3000},
		withTools: func(a *agent) {
			a.call("commit_files", object{"branch": branch, "message": message, "files": []object{{"from": from, "path": to}}})
		},
		withGit: func(c clone, _ client) {
			c.git("switch", "--quiet", branch)
			c.git("mv", from, to)
			c.publish(branch, message)
		},
		withREST: func(c client) {
			c.commit(branch, message, func(head string, modes map[string]string) (changes []object) {
				var paths []string
				for name := range modes {
					if strings.HasPrefix(name, from+"/") {
						paths = append(paths, name)
					}
				}
				for name, content := range c.read(head, paths) {
					changes = append(changes, object{"path": name, "delete": true}, written(to+name[len(from):], content, modes[name]))
				}
				return changes
			})
		},
		check: func() { s.expect(branch, s.commit(start, message, source.Change{From: from, Path: to}), start) },
	}
}

// rewrite edits files on a branch, as one would in a clone.
func (c clone) rewrite(branch, message string, edit func(string) string, paths ...string) {
	c.git("switch", "--quiet", branch)
	for _, name := range paths {
		c.write(name, edit(c.read(name)))
	}
	c.publish(branch, message)
}

// rewrite edits the files that find gives, as a script on REST would.
func (c client) rewrite(branch, message string, edit func(string) string, find func(head string) []string) {
	c.commit(branch, message, func(head string, modes map[string]string) (changes []object) {
		for name, content := range c.read(head, find(head)) {
			changes = append(changes, written(name, edit(content), modes[name]))
		}
		return changes
	})
}

// commit first reads every file's mode, since Origin resets one that is not repeated.
func (c client) commit(branch, message string, changes func(head string, modes map[string]string) []object) {
	head := c.get(project+"/git/ref/heads/%s", branch).Get("object.sha").String()
	modes := map[string]string{}
	for _, entry := range c.get(project+"/git/trees/%s?recursive=true", head).Get(`tree.#(type=="blob")#`).Array() {
		modes[entry.Get("path").String()] = entry.Get("mode").String()
	}
	c.post(project+"/git/commits:createFromFiles", object{
		"targetBranch": branch, "expectedHeadSha": head, "message": message, "files": changes(head, modes),
		"author": object{"name": "Author", "email": "author@acme.example"},
	})
}

func (c client) read(sha string, paths []string) map[string]string {
	contents := map[string]string{}
	for batch := range slices.Chunk(paths, 20) {
		for _, file := range c.post(project+"/contents:batchGet", object{"ref": sha, "paths": batch}).Get("results").Array() {
			contents[file.Get("path").String()] = string(must(base64.StdEncoding.DecodeString(file.Get("content.content").String())))
		}
	}
	return contents
}

var modeNames = map[string]string{"100644": "file", source.Executable: "executable", "120000": "symlink"}

func written(name, content, mode string) object {
	return object{"path": name, "content": []byte(content), "encoding": "base64", "mode": modeNames[mode]}
}
