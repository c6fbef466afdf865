package git

import (
	"cmp"
	"context"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/git/remote"
)

// History is fetched to a depth that is usually enough, and then deeper by a
// factor until it is. A round trip costs more than some hundred commits do.
const (
	// forkDepth is for finding where two branches part.
	forkDepth = 64
	// fileDepth is for a file's past, which mostly goes far back.
	fileDepth    = 8192
	deepenFactor = 8
)

var fullSHA = regexp.MustCompile(`^[0-9a-f]{40}$`)

func checkSHA(sha string) error {
	if !fullSHA.MatchString(sha) {
		return fault.New(fault.InvalidArgument, "%q is not a full commit SHA, of 40 digits", sha)
	}
	return nil
}

// fetchCommits brings commits and their trees, without blobs, to a depth.
func (s *Scratch) fetchCommits(ctx context.Context, depth int, tips ...string) error {
	for _, tip := range tips {
		if err := checkSHA(tip); err != nil {
			return err
		}
	}
	tips = unique(slices.Concat(s.tips, tips))
	if depth = max(depth, s.depth); depth == s.depth && len(tips) == len(s.tips) {
		return nil
	}
	changed, err := s.fetch(ctx, remote.Request{Wants: tips, Haves: s.tips, Shallow: slices.Sorted(maps.Keys(s.shallow)), Depth: depth})
	if err != nil {
		return err
	}
	s.tips, s.depth = tips, depth
	maps.Copy(s.shallow, changed)
	maps.DeleteFunc(s.shallow, func(_ string, shallow bool) bool { return !shallow })
	return writeFile(s.dir, "shallow", lines(slices.Sorted(maps.Keys(s.shallow))))
}

// fetchHistories is fetchCommits for SHAs that a caller gave. Origin serves a tree
// or a file as readily as a commit, and git would take one for an empty history.
func (s *Scratch) fetchHistories(ctx context.Context, depth int, tips ...string) error {
	if err := s.fetchCommits(ctx, depth, tips...); err != nil {
		return err
	}
	const peel = "^{commit}" // A tag stands for its commit.
	var commits []string
	for _, tip := range tips {
		commits = append(commits, tip+peel)
	}
	others, err := s.missing(ctx, commits)
	if len(others) > 0 {
		return fault.New(fault.NotFound, "%s is not a commit of this repository", strings.TrimSuffix(others[0], peel))
	}
	return err
}

// deepenUntil fetches more history until enough says so, or all of it is here.
func (s *Scratch) deepenUntil(ctx context.Context, enough func() (bool, error)) error {
	for {
		if done, err := enough(); done || err != nil || len(s.shallow) == 0 {
			return err
		}
		if s.depth > math.MaxInt32/deepenFactor {
			return fault.New(fault.FailedPrecondition, "Origin does not have all of this repository's history")
		}
		if err := s.fetchCommits(ctx, s.depth*deepenFactor); err != nil {
			return err
		}
	}
}

func (s *Scratch) anyShallow(commits []string) bool {
	return slices.ContainsFunc(commits, func(sha string) bool { return s.shallow[sha] })
}

// fetchBlobs brings, in one request, those of the blobs that are not here. git
// cannot fetch one itself: it fails if it needs one that is missing.
func (s *Scratch) fetchBlobs(ctx context.Context, blobs []string) error {
	blobs = slices.DeleteFunc(unique(blobs), func(sha string) bool { return s.blobs[sha] })
	missing, err := s.missing(ctx, blobs)
	if err == nil && len(missing) > 0 {
		_, err = s.fetch(ctx, remote.Request{Wants: missing})
	}
	for _, sha := range blobs {
		s.blobs[sha] = err == nil
	}
	return err
}

// readBlobs returns the content of blobs, which it fetches if need be.
func (s *Scratch) readBlobs(ctx context.Context, blobs ...string) ([]string, error) {
	if err := s.fetchBlobs(ctx, blobs); err != nil {
		return nil, err
	}
	return s.read(ctx, "blob", blobs...)
}

func (s *Scratch) missing(ctx context.Context, objects []string) (missing []string, err error) {
	if len(objects) == 0 {
		return nil, nil
	}
	output, err := s.run(ctx, lines(objects), "cat-file", "--batch-check=%(objectname)", "--buffer")
	for line := range strings.Lines(output) {
		if sha, absent := strings.CutSuffix(line, " missing\n"); absent {
			missing = append(missing, sha)
		}
	}
	return missing, err
}

// fetch has git index a pack while it arrives.
func (s *Scratch) fetch(ctx context.Context, request remote.Request) (shallow map[string]bool, err error) {
	ad, err := s.uploadPack()
	if err != nil {
		return nil, err
	}
	arriving, pack := io.Pipe()
	indexed := make(chan error, 1)
	go func() {
		_, _, err := s.execute(ctx, arriving, 0, []string{"index-pack", "--stdin"})
		arriving.CloseWithError(err)
		indexed <- err
	}()
	shallow, err = s.remote.Fetch(ctx, ad, request, &limitedWriter{w: pack, used: &s.fetched, limit: s.program.maxFetched})
	pack.Close()
	if err = cmp.Or(err, <-indexed); s.fetched > s.program.maxFetched {
		return nil, fault.New(fault.OutOfRange, "this needs over %d MiB of the repository, the most that a call fetches; use a clone for it", s.program.maxFetched>>20)
	}
	return shallow, err
}

// unique returns the different values, sorted.
func unique(values []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}
