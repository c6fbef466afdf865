// Package harness runs the built programs for end-to-end tests: a sandbox, a
// recording proxy in front of it, the server, and the official MCP client.
//
// A package that uses it calls [Main] from its TestMain.
package harness

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"
)

// Patience is how long to wait for what should happen at once.
const Patience = 90 * time.Second

var (
	// scratch holds the binaries, and whatever else outlives one test.
	scratch string
	// builds maps a program's name to the func that builds it, once.
	builds sync.Map
	// atExit stops what the tests share.
	atExit = func() {}
)

// Main runs the tests, and then removes what they shared.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "origin-e2e-"); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// Under nohup, programs would inherit an ignored SIGHUP. They inherit no handler.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	code := m.Run()
	atExit()
	_ = os.RemoveAll(scratch)
	os.Exit(code)
}

// Root returns the repository's top directory.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..", "..", "..")
}

// Binary returns the path of cmd/program, which is built on first use.
func Binary(t testing.TB, program string) string {
	t.Helper()
	once, _ := builds.LoadOrStore(program, sync.OnceValues(func() (string, error) { return build(program) }))
	path, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func build(program string) (string, error) {
	if scratch == "" {
		return "", fmt.Errorf("cannot build %s: TestMain must call harness.Main", program)
	}
	// go test reuses a result until a folder that the test listed changes.
	for _, sources := range []string{"cmd", "generated", "internal", "spec"} {
		_ = filepath.WalkDir(filepath.Join(Root(), sources), func(string, fs.DirEntry, error) error { return nil })
	}
	path := filepath.Join(scratch, program)
	command := exec.Command("go", "build", "-buildvcs=false", "-o", path, "./cmd/"+program)
	command.Dir = Root()
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", program, err, output)
	}
	return path, nil
}

// cleanEnv returns an environment with no credential, proxy or git setting of
// the user's, and then extra.
func cleanEnv(extra ...string) []string {
	return append([]string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + scratch,
		"TMPDIR=" + scratch,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_TERMINAL_PROMPT=0",
	}, extra...)
}

// Must fails the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
