package oauth

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
)

const (
	// keysLife is how long Origin says to keep its keys. They may be used for as
	// long again while they cannot be fetched.
	keysLife = 10 * time.Minute
	// fetchInterval keeps forged receipts from making a flood of fetches.
	fetchInterval = 5 * time.Second
	maxKeySet     = 64 << 10
)

// A keySet is Origin's signing keys, which it rotates.
type keySet struct {
	url       string
	transport http.RoundTripper
	timeout   time.Duration

	mu             sync.Mutex
	keys           jose.JSONWebKeySet
	fetched, tried time.Time
	// failure is that of the last try, if it failed.
	failure error
}

// try reports whether verify succeeds with the keys, which it fetches anew if
// they are old or it does not.
func (k *keySet) try(ctx context.Context, verify func(jose.JSONWebKeySet) bool) (bool, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if time.Since(k.fetched) < keysLife && verify(k.keys) {
		return true, nil
	}
	if time.Since(k.tried) >= fetchInterval {
		k.failure = k.fetch(ctx)
		k.tried = time.Now()
	}
	if time.Since(k.fetched) < 2*keysLife && verify(k.keys) {
		return true, nil
	}
	if k.failure != nil {
		return false, fmt.Errorf("cannot fetch Origin's keys from %s: %w", k.url, k.failure)
	}
	return false, nil
}

func (k *keySet) fetch(ctx context.Context) error {
	// Others wait for it too, so it does not end with its request.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), k.timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, k.url, nil)
	if err != nil {
		return err
	}
	response, err := k.transport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var keys jose.JSONWebKeySet
	if response.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(response.Body, maxKeySet)).Decode(&keys) != nil {
		return fmt.Errorf("the reply is no key set (HTTP %d)", response.StatusCode)
	}
	k.keys, k.fetched = keys, time.Now()
	return nil
}
