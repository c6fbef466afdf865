package store

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"
)

// sweepInterval is how often expired entries are looked for.
const sweepInterval = time.Minute

// ErrFull means that a [Memory] has no room for another key. It evicts nothing,
// since to forget that something was used is to let it be used again.
var ErrFull = errors.New("the store in the server's memory is full")

// Memory is a [Store] for one replica.
type Memory struct {
	capacity int

	mu      sync.Mutex
	entries map[string]entry
	swept   time.Time
}

type entry struct {
	value   string
	expires time.Time
}

// NewMemory returns a store of at most capacity keys.
func NewMemory(capacity int) *Memory {
	return &Memory{capacity: capacity, entries: map[string]entry{}}
}

// Get implements [Store].
func (m *Memory) Get(_ context.Context, key string) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.get(key), nil
}

func (m *Memory) get(key string) string {
	if e := m.entries[key]; time.Now().Before(e.expires) {
		return e.value
	}
	return ""
}

// Swap implements [Store].
func (m *Memory) Swap(_ context.Context, key, old, value string, life time.Duration) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	if now.Sub(m.swept) >= sweepInterval {
		maps.DeleteFunc(m.entries, func(_ string, e entry) bool { return !now.Before(e.expires) })
		m.swept = now
	}
	switch {
	case m.get(key) != old:
		return false, nil
	case old == "" && len(m.entries) >= m.capacity:
		return false, ErrFull
	}
	m.entries[key] = entry{value, now.Add(life)}
	return true, nil
}

// Delete implements [Store].
func (m *Memory) Delete(_ context.Context, key string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.entries, key)
	return nil
}
