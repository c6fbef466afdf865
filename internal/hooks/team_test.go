package hooks

import (
	"context"
	"crypto/aes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"origin-mcp/generated/tools"
	"origin-mcp/internal/fault"
	"origin-mcp/internal/origin"
	"origin-mcp/internal/tool"
)

// A teamReader can read the repositories whose names start with "open".
type teamReader struct {
	requests atomic.Int32
	refusal  fault.Code
}

func (r *teamReader) ReadRepository(_ context.Context, request *tools.ReadRepositoryRequest) (*tools.Repository, error) {
	r.requests.Add(1)
	if !strings.HasPrefix(request.Name, "open") {
		return nil, fault.New(r.refusal, "no %s", request.Name)
	}
	return &tools.Repository{Name: request.Name}, nil
}

func teamOf(names ...string) *tool.Team {
	block, _ := aes.NewCipher(make([]byte, 32))
	return &tool.Team{Cipher: block, Repositories: func(context.Context) ([]string, error) { return names, nil }}
}

func TestPagesGiveEachReadableRepositoryOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var all, want, got []string
		share := random.Float64() * random.Float64()
		for i := range random.IntN(3 * maxTried) {
			name := fmt.Sprint("secret", i)
			if random.Float64() < share {
				name = fmt.Sprint("open", i)
				want = append(want, name)
			}
			all = append(all, name)
		}
		team, args := teamOf(all...), &tools.ListRepositoriesArgs{PageSize: 1 + random.Int64N(100)}
		for more := true; more; more = args.PageToken != "" {
			if random.IntN(4) == 0 { // Another replica, or another token.
				team = teamOf(all...)
			}
			reader := &teamReader{refusal: fault.NotFound}
			page, err := pageOfReadable(t.Context(), reader, team, args)
			if err != nil {
				t.Fatal(err)
			}
			for _, repository := range page.Repositories {
				got = append(got, repository.Name)
			}
			args.PageToken = page.NextPageToken
			telling := args.PageToken != "" && (len(page.Repositories) != int(args.PageSize) || len(got) == len(want))
			if requests := reader.requests.Load(); requests >= origin.MaxPoints || telling && len(all) <= maxTried {
				t.Fatalf("%d requests gave %d of %d, and the token %q", requests, len(page.Repositories), args.PageSize, args.PageToken)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestACallsCostTellsNothingOfOtherNames(t *testing.T) {
	costs := func(other string) (requests []int32) {
		names := []string{"open1", "open2", "open3", other}
		slices.Sort(names)
		team := teamOf(names...)
		for _, filter := range []string{"", "secret", "a-", "OPEN2"} {
			reader := &teamReader{refusal: fault.NotFound}
			if _, err := pageOfReadable(t.Context(), reader, team, &tools.ListRepositoriesArgs{PageSize: 1, Filter: filter}); err != nil {
				t.Fatal(err)
			}
			requests = append(requests, reader.requests.Load())
		}
		return requests
	}
	for _, other := range []string{"a-plan", "secret"} {
		if got, want := costs(other), []int32{4, 0, 0, 1}; !slices.Equal(got, want) {
			t.Errorf("beside %s, the calls made %v requests, want %v", other, got, want)
		}
	}
}

func TestOtherRepositoriesShowInNoTokenOrFailure(t *testing.T) {
	team := teamOf("open1", "secret", "open2")
	list := func(refusal fault.Code, filter, token string) (*tools.Repositories, error) {
		return pageOfReadable(t.Context(), &teamReader{refusal: refusal}, team, &tools.ListRepositoriesArgs{PageSize: 1, Filter: filter, PageToken: token})
	}
	if _, err := list(fault.Unavailable, "", ""); !fault.Is(err, fault.Unavailable) || strings.Contains(err.Error(), "secret") {
		t.Errorf("an outage gave %v", err)
	}
	first, err := list(fault.PermissionDenied, "e", "")
	if err != nil {
		t.Fatal(err)
	}
	for filter, token := range map[string]string{"n": first.NextPageToken, "e": tool.TeamCursorPrefix + strings.Repeat("A", 22), "": tool.TeamCursorPrefix + "1"} {
		if _, err := list(fault.NotFound, filter, token); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("the token %q with the filter %q gave %v", token, filter, err)
		}
	}
}
