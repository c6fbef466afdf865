package git

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var replayed = flag.Int("merges", 200, "how many merges of $ORIGIN_MCP_REPLAY to replay, latest first")

// realProject serves a bare copy of the repository that a variable names.
func realProject(t *testing.T) *origin {
	source := os.Getenv("ORIGIN_MCP_REPLAY")
	if source == "" {
		t.Skip("set ORIGIN_MCP_REPLAY to the absolute path of a full clone")
	}
	o := serve(t, t.TempDir(), dialect{})
	o.git("init", "--quiet", "--bare", "--initial-branch=unborn")
	objects := o.git("-C", source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
	must(0, os.WriteFile(o.dir+"/objects/info/alternates", []byte(objects+"\n"), 0o600))
	o.git("branch", "main", o.git("-C", source, "rev-parse", "HEAD"))
	return o
}

func TestReplayMerges(t *testing.T) {
	o := realProject(t)
	var clean, conflicted, fetched int64
	for line := range strings.Lines(o.git("log", "--min-parents=2", "--max-parents=2", "--format=%P", fmt.Sprint("-", *replayed), "main")) {
		parents := strings.Fields(line)
		output, gitErr := o.try("", "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", parents[0], parents[1])
		s := must(o.program.Open(t.Context(), o))
		outcome, err := s.Merge(t.Context(), Side{"a", parents[0]}, Side{"b", parents[1]}, aMerge, nil)
		var got []string
		switch {
		case err != nil:
			if output != "" {
				t.Errorf("%v: %v", parents, err)
			}
		case outcome.Stop != nil:
			got = outcome.Stop.paths()
		default:
			got = []string{must(s.commits(t.Context(), outcome.Heads[0]))[0].Tree}
		}
		fetched += s.fetched
		s.Close()
		want := records(output)
		if gitErr == nil {
			clean++
		} else if output != "" {
			conflicted++
			want = unique(want[1:])
		}
		if diff := cmp.Diff(strings.Join(want, "\n"), strings.Join(got, "\n")); diff != "" {
			t.Errorf("%v (-git +ours):\n%s", parents, diff)
		}
	}
	all := clean + conflicted
	t.Logf("git merges %d cleanly and stops at %d; a merge took %.1f fetches and %d KB on average", clean, conflicted, float64(o.posts.Load())/float64(all), fetched/all/1000)
}

func TestReplayBlame(t *testing.T) {
	o := realProject(t)
	// With -I, git lists only text files that have lines.
	names := records(o.git("grep", "-I", "-l", "-z", "", "main"))
	for i := 0; i < len(names); i += 1 + len(names)/20 {
		blameIsGits(t, o, o.side("main").SHA, strings.TrimPrefix(names[i], "main:"))
	}
}
