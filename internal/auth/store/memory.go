package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// sweepInterval is how often expired entries are looked for.
const sweepInterval = time.Minute

// ErrFull means that a [Memory] has no room for another key.
var ErrFull = errors.New("the store in the server's memory is full")

// Memory is a [Store] for one replica.
type Memory struct {
	capacity int
	evicts   bool

	mu      sync.Mutex
	entries *simplelru.LRU[string, entry]
	swept   time.Time
}

type entry struct {
	value   string
	expires time.Time
}

// NewMemory returns a store of at most capacity keys. It evicts nothing, since to
// forget that something was used is to let it be used again.
func NewMemory(capacity int) *Memory {
	entries, _ := simplelru.NewLRU[string, entry](max(capacity, 1), nil) // Only a size below 1 fails.
	return &Memory{capacity: capacity, entries: entries}
}

// NewEvictingMemory returns a store that is never full: the key that was written
// longest ago makes room. It is for entries whose loss allows nothing.
func NewEvictingMemory(capacity int) *Memory {
	m := NewMemory(capacity)
	m.evicts = true
	return m
}

// Get implements [Store].
func (m *Memory) Get(_ context.Context, key string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.get(key), nil
}

func (m *Memory) get(key string) string {
	if e, _ := m.entries.Peek(key); time.Now().Before(e.expires) {
		return e.value
	}
	return ""
}

// Swap implements [Store].
func (m *Memory) Swap(_ context.Context, key, old, value string, life time.Duration) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sweep()
	switch {
	case m.get(key) != old:
		return false, nil
	case old == "" && !m.evicts && m.entries.Len() >= m.capacity:
		return false, ErrFull
	}
	m.entries.Add(key, entry{value, time.Now().Add(life)})
	return true, nil
}

func (m *Memory) sweep() {
	if time.Since(m.swept) < sweepInterval {
		return
	}
	for _, key := range m.entries.Keys() {
		if m.get(key) == "" {
			m.entries.Remove(key)
		}
	}
	m.swept = time.Now()
}

// Delete implements [Store].
func (m *Memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.entries.Remove(key)
	return nil
}
