package harness

import (
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"
)

// Need skips the test if a program is missing, except in CI, which installs it.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "true" {
		t.Skip(program, "is not on PATH")
	}
}

// A Redis is a running redis-server that keeps nothing on disk.
type Redis struct {
	*Process
	// URL holds its password.
	URL  string
	port string
}

// RedisPassword is that of every [Redis].
const RedisPassword = "password-of-the-store"

// StartRedis starts a server of the test's own, on loopback.
func StartRedis(t testing.TB) *Redis {
	t.Helper()
	Need(t, "redis-server")
	r := &Redis{port: freePort(t)} // To Redis, port 0 means none.
	r.URL = "redis://:" + RedisPassword + "@127.0.0.1:" + r.port
	r.Start(t)
	return r
}

// freePort returns one below those that the system hands out, so that no other
// test's socket gets it while Redis starts or restarts.
func freePort(t testing.TB) string {
	for range 100 {
		port := strconv.Itoa(20000 + rand.IntN(12000))
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			Must(t, listener.Close())
			return port
		}
	}
	t.Fatal("no port is free")
	return ""
}

// Start starts the server again, empty, after it was killed.
func (r *Redis) Start(t testing.TB) {
	t.Helper()
	r.Process = Start(t, exec.Command("redis-server", "--bind", "127.0.0.1", "--port", r.port, "--requirepass", RedisPassword, "--save", "", "--dir", t.TempDir()))
	_, err := r.await(&r.Stdout, "Ready to accept connections")
	Must(t, err)
}
