package jobs

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"origin-mcp/internal/test/jobs/source"
)

// A survey finds, in any repository, things for the jobs to work on.
type survey struct {
	head string
	// paths are those of everything but folders.
	paths []string
	// files are the regular ones.
	files func() []source.Change
	// marked holds the paths that .gitattributes keeps out of reviews.
	marked map[string]bool
}

func newSurvey(repo clone) survey {
	s := survey{head: repo.git("rev-parse", "HEAD")}
	var files []source.Change
	var shas strings.Builder
	for entry := range strings.SplitSeq(strings.TrimSuffix(repo.raw("ls-tree", "-r", "-z", s.head), "\x00"), "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if s.paths = append(s.paths, name); strings.HasPrefix(about, "100") {
			fields := strings.Fields(about)
			files = append(files, source.Change{Path: name, Mode: fields[0]})
			fmt.Fprintln(&shas, fields[2])
		}
	}
	s.marked = marked(repo, s.paths)
	s.files = sync.OnceValue(func() []source.Change {
		blobs := bufio.NewReader(strings.NewReader(must(repo.dir.Git(repo.ctx, strings.NewReader(shas.String()), "cat-file", "--batch=%(objectsize)"))))
		for i := range files {
			var size int
			must(fmt.Fscanln(blobs, &size))
			content := make([]byte, size+len("\n"))
			must(io.ReadFull(blobs, content))
			files[i].Content = string(content[:size])
		}
		return files
	})
	return s
}

func marked(repo clone, paths []string) map[string]bool {
	repo.git("read-tree", "HEAD")
	answers := must(repo.dir.Git(repo.ctx, strings.NewReader(strings.Join(paths, "\x00")+"\x00"),
		"check-attr", "--cached", "--stdin", "-z", "linguist-generated", "linguist-vendored", "binary"))
	set := map[string]bool{}
	for answer := range slices.Chunk(strings.Split(strings.TrimSuffix(answers, "\x00"), "\x00"), 3) {
		if name, value := answer[0], answer[2]; value == "set" || value == "true" {
			set[name] = true
		}
	}
	return set
}

// unreviewed matches paths that a diff may fold.
var unreviewed = regexp.MustCompile(`(?i)(^|/)(\.|vendor|third.?party|testdata|fixtures|node_modules|dist/|deps/|extern|cache/)|lock|\.sum$|\.min\.`)

// minLines is the length of the shortest file that jobs edit.
const minLines = 40

// code returns the first n files that people wrote, and that are long enough to edit.
func (s survey) code(n int) (code []source.Change) {
	for _, file := range s.files() {
		text := file.Content
		if strings.Count(text, "\n") >= minLines && len(text) < 200_000 && utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\r") &&
			!s.marked[file.Path] && !unreviewed.MatchString(file.Path) && !strings.Contains(strings.ToLower(text), "generated") {
			if code = append(code, file); len(code) == n {
				return code
			}
		}
	}
	failf("the job needs %d source files of %d lines or more, and the repository has %d", n, minLines, len(code))
	return nil
}

// extension returns the extension that about n files have.
func (s survey) extension(n int) string {
	counts := map[string]int{}
	for _, name := range s.paths {
		counts[path.Ext(name)]++
	}
	delete(counts, "")
	return nearest(counts, n)
}

// folder returns the folder that holds about n files, at any depth.
func (s survey) folder(n int) string {
	counts := map[string]int{}
	for _, name := range s.paths {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			counts[folder]++
		}
	}
	return nearest(counts, n)
}

// symbol returns a long name in camelCase or snake_case that about n files use.
func (s survey) symbol(n int) string {
	counts := map[string]int{}
	for _, file := range s.files() {
		seen := map[string]bool{}
		for word := range strings.FieldsFuncSeq(file.Content, func(r rune) bool { return !isWord(r) }) {
			if len(word) >= 10 && !seen[word] && word[0] >= 'A' && strings.ContainsAny(word[1:], "_ABCDEFGHIJKLMNOPQRSTUVWXYZ") {
				seen[word] = true
				counts[word]++
			}
		}
	}
	return nearest(counts, n)
}

func isWord(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

// nearest returns the first key whose count is closest to n, as a ratio.
func nearest(counts map[string]int, n int) string {
	if len(counts) == 0 {
		failf("the repository has nothing for the job to work on")
	}
	distance := func(key string) float64 { return float64(max(counts[key], n)) / float64(min(counts[key], n)) }
	return slices.MinFunc(slices.Collect(maps.Keys(counts)), func(a, b string) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a, b))
	})
}
