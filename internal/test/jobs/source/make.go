package source

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// libraryFolders hold about 550 files of Go's standard library.
var libraryFolders = []string{"encoding/json", "encoding/xml", "log", "net", "text"}

// Library makes a repository in dir from part of Go's standard library, with a
// history of small edits.
func Library(ctx context.Context, dir string) (Repo, error) {
	goroot, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	if err != nil {
		return "", fmt.Errorf("go env GOROOT: %w", err)
	}
	library := os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	var files, code []Change
	for _, folder := range libraryFolders {
		err := fs.WalkDir(library, folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := fs.ReadFile(library, path)
			if files = append(files, Change{Path: path, Content: string(content)}); strings.HasSuffix(path, ".go") {
				code = append(code, files[len(files)-1])
			}
			return err
		})
		if err != nil {
			return "", err
		}
	}
	w := newWriter(1)
	return create(ctx, dir, files, 120, func(int) []Change { return []Change{w.edit(code)} })
}

// A Size is that of a generated repository.
type Size struct{ Commits, Files int }

const (
	// SymbolFiles is how many generated files use one rare symbol.
	SymbolFiles = 23
	// Pictures make up most of a generated repository's bytes, as they do of many real ones.
	pictures, pictureBytes, commitsPerPicture = 16, 180_000, 22
	// maxPictureVersions keeps a longer history from being a heavier one too.
	maxPictureVersions = 240
)

// Generate makes a repository in dir from a seed. With 5,000 commits and 2,000
// files it packs to over 50 MB. More files leave the first ones as they are.
func Generate(ctx context.Context, dir string, size Size, seed uint64) (Repo, error) {
	w := newWriter(seed)
	code := make([]Change, size.Files)
	for i := range code {
		code[i] = Change{Path: fmt.Sprintf("area%02d/part%d/%s_%d.go", i/200, i/25%8, w.word(), i), Content: w.code(40 + w.IntN(160))}
		if i%7 == 0 && i/7 < SymbolFiles {
			code[i].Content += "\tlegacyChecksum(input)\n"
		}
		if i%33 == 32 {
			code[i].Path = strings.TrimSuffix(code[i].Path, ".go") + ".sql"
		}
	}
	return create(ctx, dir, slices.Clone(code), size.Commits, func(n int) []Change {
		changes := []Change{w.edit(code)}
		if version := n / commitsPerPicture; n%commitsPerPicture == 0 && version <= maxPictureVersions {
			changes = append(changes, Change{Path: fmt.Sprintf("pictures/%d.png", version%pictures), Content: w.noise(pictureBytes)})
		}
		return changes
	})
}

// create makes a bare repository whose first commit holds the files.
func create(ctx context.Context, dir string, files []Change, commits int, next func(n int) []Change) (Repo, error) {
	if _, err := Repo("").Git(ctx, nil, "init", "--quiet", "--bare", "--template=", "--initial-branch=main", dir); err != nil {
		return "", err
	}
	_, err := Repo(dir).Import(ctx, history(files, commits, next))
	return Repo(dir), err
}

func history(files []Change, commits int, next func(n int) []Change) iter.Seq[Commit] {
	return func(yield func(Commit) bool) {
		w := newWriter(0)
		commit := Commit{Ref: "refs/heads/main", Message: "Import the source\n", When: time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC), Changes: files}
		for n := 1; n <= commits && yield(commit); n++ {
			commit.Changes, commit.When = next(n), commit.When.Add(time.Hour)
			commit.Message = fmt.Sprintf("%s: %s\n\n%s\n%s\n%s\n", filepath.Dir(commit.Changes[0].Path), w.words(7), w.words(11), w.words(11), w.words(8))
		}
	}
}

// A writer makes up text.
type writer struct {
	*rand.Rand
	bytes *rand.ChaCha8
}

func newWriter(seed uint64) writer {
	var key [32]byte
	copy(key[:], fmt.Sprint(seed))
	bytes := rand.NewChaCha8(key)
	return writer{rand.New(bytes), bytes}
}

var vocabulary = strings.Fields(`add buffer cache check close count data error field file find flush frame header index input
	item key limit line list lock merge name node offset open order page parse path queue read reply request
	result retry route scan send size start state stream table token value write`)

func (w writer) word() string { return vocabulary[w.IntN(len(vocabulary))] }

func (w writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.word()
	}
	return strings.Join(words, " ")
}

func (w writer) code(lines int) string {
	var text strings.Builder
	for range lines {
		fmt.Fprintf(&text, "\t%s := %s.%s(%s, %d)\n", w.word(), w.word(), w.word(), w.word(), w.IntN(1000))
	}
	return text.String()
}

func (w writer) noise(size int) string {
	noise := make([]byte, size)
	_, _ = w.bytes.Read(noise) // It cannot fail.
	return string(noise)
}

// edit adds a comment to one of the files. A few files get most of the edits.
func (w writer) edit(files []Change) Change {
	file := &files[int(float64(len(files))*w.Float64()*w.Float64())]
	lines := strings.SplitAfter(file.Content, "\n")
	file.Content = strings.Join(slices.Insert(lines, w.IntN(len(lines)), "// "+w.words(6)+"\n"), "")
	return *file
}
