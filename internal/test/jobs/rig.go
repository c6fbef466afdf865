package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"origin-mcp/internal/test/jobs/network"
	"origin-mcp/internal/test/jobs/source"
)

// The name under which the sandbox serves the jobs' repository.
const owner, name = "work", "project"

// Config says what jobs run on.
type Config struct {
	// Sandbox and Server are the paths of origin-sandbox and origin-mcp.
	Sandbox, Server string
	// Source is only read.
	Source source.Repo
	Speed  network.Speed
	// Transcript, if set, gets every call, result and request.
	Transcript io.Writer
}

// A Rig is a sandbox with a copy of the source, behind a proxy. It does one job
// at a time.
type Rig struct {
	Config
	ctx     context.Context
	temp    string
	sandbox *exec.Cmd
	origin  struct {
		URL    string
		Tokens struct{ User, Reviewer string }
	}
	proxy *network.Proxy
	// local is the copy in which scenes are made and outcomes checked.
	local  clone
	survey survey
	scenes int
}

// Start returns a rig, which the caller closes.
func Start(ctx context.Context, config Config) (_ *Rig, err error) {
	r := &Rig{Config: config, ctx: ctx}
	defer func() {
		if err != nil {
			r.Close()
		}
	}()
	defer catch(&err)
	r.temp = must(os.MkdirTemp("", "origin-jobs-"))
	path := must(filepath.Abs(string(config.Source)))

	r.sandbox = r.command(r.Sandbox, "--json", "--listen", "127.0.0.1:0", "--repo", owner+"/"+name+"="+path)
	r.sandbox.Stderr = os.Stderr
	announcement := must(r.sandbox.StdoutPipe())
	check(r.sandbox.Start())
	if err := json.NewDecoder(announcement).Decode(&r.origin); err != nil {
		failf("the sandbox did not start: %w", err)
	}
	r.proxy = network.Start(must(url.Parse(r.origin.URL)), config.Speed)

	r.local = r.clone(path, "--bare", "--shared")
	r.local.git("remote", "set-url", "origin", r.cloneURL(r.origin.URL, owner+"/"+name))
	r.survey = newSurvey(r.local)
	return r, nil
}

// Close stops the programs and removes their files.
func (r *Rig) Close() {
	if r.proxy != nil {
		r.proxy.Close()
	}
	kill(r.sandbox)
	_ = os.RemoveAll(r.temp) // Nothing depends on it.
}

// command inherits no setting or credential.
func (r *Rig) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, program, args...)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.temp, "TMPDIR=" + r.temp}
	return command
}

func (r *Rig) cloneURL(base, fullName string) string {
	return strings.Replace(base, "://", "://x-access-token:"+r.origin.Tokens.User+"@", 1) + "/git/" + fullName + ".git"
}

func (r *Rig) clone(from string, flags ...string) clone {
	c := clone{r.ctx, source.Repo(must(os.MkdirTemp(r.temp, "clone-")))}
	c.git(append(append([]string{"clone", "--quiet", "--template="}, flags...), from, ".")...)
	return c
}

func (r *Rig) prepare(job Job) task {
	r.scenes++
	return job.prepare(&scene{Rig: r, prefix: fmt.Sprintf("job%d/", r.scenes)})
}

// measure times one way of doing a task, and then checks the outcome.
func (r *Rig) measure(t task, do func()) Cost {
	r.proxy.Take()
	start := time.Now()
	do()
	cost := Cost{Budget: t.budget, Time: time.Since(start), Traffic: r.proxy.Take()}
	if t.check != nil {
		t.check()
	}
	return cost
}

// WithTools does a job through a new server, with its default tools and nothing cached.
func (r *Rig) WithTools(job Job) (cost Cost, err error) {
	defer catch(&err)
	t, a := r.prepare(job), r.newAgent(Stdio)
	defer a.close()
	cost = r.measure(t, func() { t.withTools(a) })
	cost.Calls, cost.Read, cost.Written = a.calls, a.read, a.written
	if r.Transcript != nil {
		fmt.Fprintln(r.Transcript, cost.Traffic)
	}
	return cost, nil
}

// WithREST does a job with plain REST calls. The cost is zero if there is no such way.
func (r *Rig) WithREST(job Job) (cost Cost, err error) {
	defer catch(&err)
	t := r.prepare(job)
	if t.withREST == nil {
		return Cost{}, nil
	}
	return r.measure(t, func() { t.withREST(r.client(r.proxy.URL, r.origin.Tokens.User)) }), nil
}

// WithGit clones the repository once, with the flags, and does each job in a
// fresh copy of that clone. A job's cost leaves out the clone's, and is zero if
// git is no way to do it.
func (r *Rig) WithGit(jobs []Job, flags ...string) (cloning Cost, costs []Cost, err error) {
	defer catch(&err)
	var tasks []task
	for _, job := range jobs {
		tasks = append(tasks, r.prepare(job))
	}
	var original clone
	cloning = r.measure(task{}, func() { original = r.clone(r.cloneURL(r.proxy.URL, owner+"/"+name), flags...) })

	costs = make([]Cost, len(tasks))
	for i, t := range tasks {
		if t.withGit == nil {
			continue
		}
		fresh := original.copyTo(filepath.Join(r.temp, "copy"))
		costs[i] = r.measure(t, func() { t.withGit(fresh, r.client(r.proxy.URL, r.origin.Tokens.User)) })
		check(os.RemoveAll(string(fresh.dir)))
	}
	return cloning, costs, os.RemoveAll(string(original.dir))
}
