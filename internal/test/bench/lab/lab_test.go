package lab_test

import (
	"path/filepath"
	"slices"
	"testing"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/sample"
	"origin-mcp/internal/test/bench/scenario"
)

// A change to a hook can leave its case behind, which a run would find only late.
func TestEveryCaseSucceeds(t *testing.T) {
	root, err := filepath.Abs("../../../..")
	if err != nil {
		t.Fatal(err)
	}
	l, err := lab.Open(t.Context(), lab.Flags{Root: root, Seed: 1, Scale: 1})
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	server, err := l.Start(t.Context(), lab.Product, lab.AllTools)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	for _, c := range slices.Concat(l.Book.Workloads, l.Book.Review, l.Book.Cases) {
		var moved []int
		for _, size := range []scenario.Size{scenario.Small, scenario.Large} {
			if trial, err := l.Prepare(t.Context(), server, c, size, sample.ASCII); err != nil {
				t.Errorf("%.500v", err)
			} else {
				moved = append(moved, trial.Moved())
			}
		}
		if len(c.Grow) > 0 && len(moved) == 2 && moved[1] < 2*moved[0] {
			t.Errorf("%s hardly grows, from %d to %d bytes: check its paths under grow", c.Name(), moved[0], moved[1])
		}
	}
	t.Logf("not measured: %q", l.Book.Unmeasured(l.Tools))
}
