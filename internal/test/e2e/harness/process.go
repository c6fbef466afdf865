package harness

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// An Output collects what a process writes to one stream.
type Output struct {
	mu   sync.Mutex
	text bytes.Buffer
	// grew is closed by the next write.
	grew chan struct{}
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.grew != nil {
		close(o.grew)
		o.grew = nil
	}
	return o.text.Write(p)
}

func (o *Output) String() string {
	text, _ := o.watch()
	return text
}

func (o *Output) watch() (string, <-chan struct{}) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.grew == nil {
		o.grew = make(chan struct{})
	}
	return o.text.String(), o.grew
}

// A Process is a running program.
type Process struct {
	Cmd            *exec.Cmd
	Stdout, Stderr Output
	ended          chan struct{}
}

// Command prepares cmd/program to run in a clean environment, plus env.
func Command(t testing.TB, program string, env []string, args ...string) *exec.Cmd {
	t.Helper()
	command := exec.Command(Binary(t, program), args...)
	command.Env = cleanEnv(env...)
	return command
}

// Start starts any command, and kills it when the test ends.
func Start(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	p, err := start(command)
	Must(t, err)
	t.Cleanup(p.Kill)
	return p
}

func start(command *exec.Cmd) (*Process, error) {
	p := &Process{Cmd: command, ended: make(chan struct{})}
	if command.Stdout == nil {
		command.Stdout = &p.Stdout
	}
	if command.Stderr == nil {
		command.Stderr = &p.Stderr
	}
	command.WaitDelay = time.Second
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = command.Wait() // Wait reports the exit code.
		close(p.ended)
	}()
	return p, nil
}

// Kill ends the process at once.
func (p *Process) Kill() {
	_ = p.Cmd.Process.Kill()
	<-p.ended
}

// Wait returns the exit code, once the process has ended by itself.
func (p *Process) Wait(t testing.TB) int {
	t.Helper()
	select {
	case <-p.ended:
	case <-time.After(Patience):
		t.Fatalf("%s is still running:\n%s", p.Cmd.Path, &p.Stderr)
	}
	return p.Cmd.ProcessState.ExitCode()
}

// AwaitLog returns the first line of stderr that holds part, when it comes.
func (p *Process) AwaitLog(t testing.TB, part string) string {
	t.Helper()
	line, err := p.await(&p.Stderr, part)
	Must(t, err)
	return line
}

func (p *Process) await(output *Output, part string) (string, error) {
	deadline := time.After(Patience)
	for last := false; ; {
		text, grew := output.watch()
		for line := range strings.Lines(text) {
			if strings.Contains(line, part) && strings.HasSuffix(line, "\n") {
				return line, nil
			}
		}
		if last {
			return "", fmt.Errorf("%s wrote no line with %s:\n%s", p.Cmd.Path, part, &p.Stderr)
		}
		select {
		case <-grew:
		case <-p.ended:
			last = true
		case <-deadline:
			last = true
		}
	}
}
