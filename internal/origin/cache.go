package origin

import (
	"bytes"
	"crypto/sha256"
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
)

const (
	cacheLife = 5 * time.Minute
	cacheSize = 32 << 20
	// maxCached leaves room for other callers beside one huge entry.
	maxCached = cacheSize / 4
	// entryOverhead is about what an entry takes besides its bytes.
	entryOverhead = 200
)

// A cacheKey is the hash of a caller's token and of what was asked, so that no
// caller can be given what another fetched.
type cacheKey [sha256.Size]byte

// A cache holds, for a few minutes, what cannot change.
type cache struct {
	on bool
	// entries is made on first use, which keeps it out of the start-up time.
	entries      func() *otter.Cache[cacheKey, []byte]
	hits, misses atomic.Int64
}

func newCache(on bool) *cache {
	return &cache{on: on, entries: sync.OnceValue(func() *otter.Cache[cacheKey, []byte] {
		return otter.Must(&otter.Options[cacheKey, []byte]{
			MaximumWeight:    cacheSize,
			Weigher:          func(_ cacheKey, data []byte) uint32 { return uint32(len(data) + entryOverhead) },
			ExpiryCalculator: otter.ExpiryWriting[cacheKey, []byte](cacheLife),
		})
	})}
}

// CacheStats says how the cache has served, and how much it holds.
type CacheStats struct {
	Hits, Misses, Bytes int
}

// CacheStats returns them as they are now.
func (c *Client) CacheStats() CacheStats {
	return CacheStats{int(c.cache.hits.Load()), int(c.cache.misses.Load()), int(c.cache.entries().WeightedSize())}
}

// Close stops the cache's upkeep.
func (c *Client) Close() { c.cache.entries().StopAllGoroutines() }

func (s *Session) cacheKey(name string) cacheKey {
	return sha256.Sum256([]byte(s.token() + "\x00" + name))
}

// Keep remembers a copy of data for the session's caller alone, for five minutes
// at most. A name must always stand for the same data.
func (s *Session) Keep(name string, data []byte) {
	if !s.client.cache.on || len(data) > maxCached {
		return
	}
	entries, key := s.client.cache.entries(), s.cacheKey(name)
	if _, kept := entries.GetEntryQuietly(key); !kept {
		entries.Set(key, bytes.Clone(data))
	}
}

// Recall returns what the same caller kept under the name. It must not be changed.
func (s *Session) Recall(name string) (data []byte, ok bool) {
	cache := s.client.cache
	if data, ok = cache.entries().GetIfPresent(s.cacheKey(name)); ok {
		cache.hits.Add(1)
	} else {
		cache.misses.Add(1)
	}
	return data, ok
}

// fixedRevision matches a full SHA, or a comparison of two.
var fixedRevision = regexp.MustCompile(`^(?:[0-9a-f]{40}|[0-9a-f]{64})(?:\.\.\.(?:[0-9a-f]{40}|[0-9a-f]{64}))?$`)

// cacheName returns the name under which a request's reply is kept, or "" if the
// reply could change.
func (s *Session) cacheName(request *Request) string {
	if !request.Operation.Safe || !fixedRevision.MatchString(request.Revision) {
		return ""
	}
	built, err := request.Build(s.client.server, nil)
	if err != nil {
		return "" // Sending it will say why.
	}
	return built.Method + " " + built.URL.RequestURI() + " " + string(request.body())
}
