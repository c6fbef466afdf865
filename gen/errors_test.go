package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var rewrite = flag.Bool("update", false, "rewrite the stderr files in testdata/errors")

// TestMistakes runs the compiler on each folder in testdata/errors. A folder has
// the inputs that differ from testdata/small, and the expected stderr.
func TestMistakes(t *testing.T) {
	t.Parallel()
	good := newProject(t, "testdata/small")
	good.must()
	generated := good.output()

	for _, folder := range mistakeFolders(t) {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			p := newProject(t, "testdata/small", folder)
			for name, content := range generated {
				p.write(name, content)
			}
			before := p.snapshot(".")
			stdout, stderr, status := p.run()
			if status != 1 || stdout != "" {
				t.Errorf("status %d and output %q, want 1 and none", status, stdout)
			}
			sameFiles(t, p.snapshot("."), before)

			expected := filepath.Join(folder, "stderr")
			if *rewrite {
				check(t, os.WriteFile(expected, []byte(stderr), 0o644))
			}
			if diff := cmp.Diff(readFile(t, expected), stderr); diff != "" {
				t.Errorf("stderr (-want +got):\n%s", diff)
			}
		})
	}
}

func mistakeFolders(t testing.TB) []string {
	t.Helper()
	folders, err := filepath.Glob("testdata/errors/*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no test folders: %v", err)
	}
	return folders
}
