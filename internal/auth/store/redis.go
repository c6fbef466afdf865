package store

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"
)

const (
	keyPrefix = "origin-mcp:"
	// redisTimeout bounds one command, with the wait for its connection.
	redisTimeout   = 3 * time.Second
	maxConnections = 64
	// trustedIdle is how long a connection may lie unused and not be tested.
	trustedIdle = time.Second
)

const swapScript = `
if (redis.call("GET", KEYS[1]) or "") ~= ARGV[1] then return 0 end
redis.call("SET", KEYS[1], ARGV[2], "PX", ARGV[3])
return 1`

// Redis is a [Store] in a Valkey or Redis server.
type Redis struct{ pool *redis.Pool }

// NewRedis returns a store at the address, to which it connects when needed.
func NewRedis(address string) (*Redis, error) {
	// Checked here, because the library's errors could quote the password.
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/0123456789") != "" || !slices.Contains([]string{"redis", "rediss", "valkey", "valkeys"}, u.Scheme) {
		return nil, errors.New("want redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS")
	}
	return &Redis{&redis.Pool{
		MaxIdle: maxConnections, MaxActive: maxConnections, Wait: true,
		DialContext: func(ctx context.Context) (redis.Conn, error) {
			return redis.DialURLContext(ctx, address, redis.DialReadTimeout(redisTimeout), redis.DialWriteTimeout(redisTimeout))
		},
		TestOnBorrowContext: func(ctx context.Context, conn redis.Conn, lastUsed time.Time) (err error) {
			if time.Since(lastUsed) > trustedIdle {
				_, err = redis.DoContext(conn, ctx, "PING")
			}
			return err
		},
	}}, nil
}

// Get implements [Store].
func (r *Redis) Get(ctx context.Context, key string) (string, error) {
	value, err := redis.String(r.do(ctx, "GET", keyPrefix+key))
	if errors.Is(err, redis.ErrNil) {
		return "", nil
	}
	return value, err
}

// Swap implements [Store].
func (r *Redis) Swap(ctx context.Context, key, old, value string, life time.Duration) (bool, error) {
	return redis.Bool(r.do(ctx, "EVAL", swapScript, 1, keyPrefix+key, old, value, life.Milliseconds()))
}

// Delete implements [Store].
func (r *Redis) Delete(ctx context.Context, key string) error {
	_, err := r.do(ctx, "DEL", keyPrefix+key)
	return err
}

func (r *Redis) do(ctx context.Context, command string, arguments ...any) (any, error) {
	ctx, cancel := context.WithTimeout(ctx, redisTimeout)
	defer cancel()
	conn, err := r.pool.GetContext(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return redis.DoContext(conn, ctx, command, arguments...)
}
