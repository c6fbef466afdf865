package deploy_test

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/moby/buildkit/frontend/dockerfile/instructions"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	apps "k8s.io/api/apps/v1"
	core "k8s.io/api/core/v1"
)

const version = "v0.0.0-image"

// An image is what the Dockerfile's last stage describes.
type image struct {
	program, user, port string
	env, args           []string
	// installs holds the last stage's commands, which only its base image can run.
	installs string
}

// build carries out the Dockerfile without Docker: with this machine's Go, in
// a folder that holds only what the first stage copies.
func build(t *testing.T) (made image) {
	stages, _, err := instructions.Parse(must(parser.Parse(bytes.NewReader(read("Dockerfile")))).AST, nil)
	if err != nil {
		t.Fatal(err)
	}
	dir, workdir, files := t.TempDir(), "", map[string]string{}
	shell := func(script string, args ...string) {
		command := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
		command.Dir = dir
		command.Env = append(os.Environ(), "TARGETOS=linux", "TARGETARCH="+runtime.GOARCH, "VERSION="+version)
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
	for _, command := range slices.Concat(stages[0].Commands, stages[1].Commands) {
		switch c := command.(type) {
		case *instructions.WorkdirCommand:
			workdir = c.Path
		case *instructions.CopyCommand:
			for _, source := range c.SourcePaths {
				if c.From == stages[0].Name {
					files[c.DestPath] = strings.Replace(source, workdir, dir, 1)
				} else {
					shell(`mkdir -p "$(dirname "$2")"; ln -s "$1" "$2"`, must(filepath.Abs(root+source)), copyTarget(source, c.DestPath))
				}
			}
		case *instructions.RunCommand:
			if slices.Contains(stages[0].Commands, command) {
				shell(c.CmdLine[0])
			} else {
				made.installs += c.CmdLine[0] + " "
			}
		case *instructions.UserCommand:
			made.user, _, _ = strings.Cut(c.User, ":")
		case *instructions.EnvCommand:
			made.env = append(made.env, c.Env[0].String())
		case *instructions.ExposeCommand:
			made.port = c.Ports[0]
		case *instructions.EntrypointCommand:
			made.program = files[c.CmdLine[0]]
		case *instructions.CmdCommand:
			made.args = c.CmdLine
		}
	}
	return made
}

func copyTarget(source, destination string) string {
	if strings.HasSuffix(destination, "/") {
		return destination + filepath.Base(source)
	}
	return destination
}

func TestImage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the image's program runs only on Linux")
	}
	made := build(t)
	if id, _ := strconv.Atoi(made.user); id <= 0 {
		t.Errorf("USER is %q, which runAsNonRoot would refuse", made.user)
	}
	program := must(elf.Open(made.program))
	defer program.Close()
	if program.Section(".interp") != nil {
		t.Error("the program is not static, and the image has another libc")
	}
	if !strings.Contains(made.installs, " git ") {
		t.Errorf("%q does not install git", made.installs)
	}

	t.Run("alone", func(t *testing.T) {
		if !slices.Contains(made.env, "ORIGIN_MCP_LISTEN=:"+made.port) {
			t.Errorf("port %s is exposed, but the variables are %q", made.port, made.env)
		}
		made.serve(t, "/healthz")
	})
	t.Run("in the Deployment", func(t *testing.T) {
		container := decode[*apps.Deployment](t, "deployment.yaml").Spec.Template.Spec.Containers[0]
		made.args = container.Args
		for _, variable := range container.Env {
			made.env = append(made.env, variable.Name+"="+variable.Value)
		}
		var paths []string
		for _, probe := range []*core.Probe{container.LivenessProbe, container.ReadinessProbe} {
			if !slices.Contains(container.Args, "--listen="+address(container, probe.HTTPGet.Port)) {
				t.Errorf("%s is not probed at --listen", probe.HTTPGet.Path)
			}
			paths = append(paths, probe.HTTPGet.Path)
		}
		made.serve(t, paths...)
	})
}

// onLoopback moves each setting's address to a free port of this machine's own.
func onLoopback(settings []string) (moved []string) {
	for _, setting := range settings {
		moved = append(moved, regexp.MustCompile(`=:\d+$`).ReplaceAllString(setting, "=127.0.0.1:0"))
	}
	return moved
}

// serve starts the program, probes the paths, and stops it as Kubernetes would.
func (i image) serve(t *testing.T, paths ...string) {
	ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, i.program, onLoopback(i.args)...)
	command.Env = append(onLoopback(i.env), "ORIGIN_MCP_ORIGIN_URL=http://127.0.0.1:1")
	log := must(command.StderrPipe())
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	var listening struct{ Address, Version string }
	if err := json.NewDecoder(log).Decode(&listening); err != nil || listening.Version != version {
		t.Fatalf("%s started with %+v: %v", command, listening, err)
	}
	for _, path := range paths {
		response, err := http.Get("http://" + listening.Address + path)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != http.StatusOK {
			t.Errorf("%s: %s", path, response.Status)
		}
	}
	_ = command.Process.Signal(syscall.SIGTERM)
	if err := command.Wait(); err != nil {
		t.Errorf("after SIGTERM: %v", err)
	}
}
