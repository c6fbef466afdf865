package sections

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/process"
	"origin-mcp/internal/test/bench/report"
	"origin-mcp/internal/test/jobs"
	"origin-mcp/internal/test/jobs/network"
	"origin-mcp/internal/test/jobs/source"
)

// JobFlags say what the jobs run on.
type JobFlags struct {
	JobRepo    string `help:"Run the jobs on a copy of this git repository, rather than on a generated one." env:"JOBS_REPO" placeholder:"PATH"`
	JobCommits int    `help:"Commits in the generated repository." default:"5000"`
	JobFiles   int    `help:"Source files in the generated repository." default:"2000"`
	JobRounds  int    `help:"How often the server does each job." default:"3"`
}

var jobNetwork = network.Speed{Delay: 100 * time.Millisecond, Megabits: 100}

// The targets: a job's time as a share of the faster clone's, and as a multiple
// of its own in a repository that is jobGrowth times smaller.
const maxShareOfClone, maxJobGrowth, jobGrowth = 0.5, 2.0, 10

// A timing is a job's cost through the server, with its seconds in each round.
type timing struct {
	jobs.Cost
	seconds report.Series
}

// Jobs times whole jobs over a slow network, beside the other ways to do them.
func (b *Bench) Jobs(ctx context.Context) error {
	chosen := b.chosenJobs()
	if len(chosen) == 0 {
		return nil
	}
	if err := b.buildSandbox(ctx); err != nil {
		return err
	}
	size := source.Size{Commits: b.JobCommits, Files: b.JobFiles}
	rig, err := b.startRig(ctx, b.JobRepo, size, jobNetwork)
	if err != nil {
		return err
	}
	defer rig.Close()
	timings, err := b.timeJobs(rig, chosen)
	if err != nil {
		return err
	}
	if err := b.compareWays(ctx, rig, chosen, timings); err != nil || b.JobRepo != "" {
		return err
	}
	return b.growRepository(ctx, size, chosen, timings)
}

func (b *Bench) chosenJobs() []jobs.Job {
	return slices.DeleteFunc(slices.Clone(jobs.All), func(job jobs.Job) bool { return b.Only != nil && !b.Only.MatchString(job.Name) })
}

func (b *Bench) sandboxBinary() string { return filepath.Join(b.Lab.Temp, "origin-sandbox") }

func (b *Bench) buildSandbox(ctx context.Context) error {
	_, err := process.Run(ctx, b.Lab.Root, "go", "build", "-o", b.sandboxBinary(), "./cmd/origin-sandbox")
	return err
}

// startRig starts a rig on the repository in dir, or without one on a generated one, which later rigs share.
func (b *Bench) startRig(ctx context.Context, dir string, size source.Size, speed network.Speed) (*jobs.Rig, error) {
	if dir == "" {
		dir = filepath.Join(b.Lab.Temp, fmt.Sprintf("%d-commits-%d-files", size.Commits, size.Files))
		if _, err := os.Stat(dir); err != nil {
			if _, err := source.Generate(ctx, dir, size, b.Lab.Seed); err != nil {
				return nil, err
			}
		}
	}
	return jobs.Start(ctx, jobs.Config{Sandbox: b.sandboxBinary(), Server: b.Lab.Binary(lab.Product), Source: source.Repo(dir), Speed: speed})
}

func (b *Bench) timeJobs(rig *jobs.Rig, chosen []jobs.Job) (map[string]timing, error) {
	timings := map[string]timing{}
	for round := range b.JobRounds {
		for _, job := range chosen {
			if round > 0 && job.Role&jobs.Once != 0 {
				continue
			}
			cost, err := rig.WithTools(job)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", job.Name, err)
			}
			timings[job.Name] = timing{cost, append(timings[job.Name].seconds, cost.Time.Seconds())}
		}
	}
	return timings, nil
}

func (b *Bench) compareWays(ctx context.Context, rig *jobs.Rig, chosen []jobs.Job, timings map[string]timing) error {
	full, afterFull, err := rig.WithGit(chosen)
	if err != nil {
		return fmt.Errorf("in a full clone: %w", err)
	}
	blobless, afterBlobless, err := rig.WithGit(chosen, "--filter=blob:none")
	if err != nil {
		return fmt.Errorf("in a blobless clone: %w", err)
	}
	commits, err := rig.Source.Git(ctx, nil, "rev-list", "--count", "HEAD")
	if err != nil {
		return err
	}

	var rows [][]string
	var mostPoints int
	for i, job := range chosen {
		t := timings[job.Name]
		rest, err := rig.WithREST(job)
		if err != nil {
			return fmt.Errorf("%s, on REST: %w", job.Name, err)
		}
		var withREST, withFull, withBlobless, share string
		if rest.Time > 0 {
			withREST = seconds(rest.Time)
		}
		if afterFull[i].Time > 0 {
			inFull, inBlobless := full.Time+afterFull[i].Time, blobless.Time+afterBlobless[i].Time
			ratio := t.seconds.Median() / min(inFull, inBlobless).Seconds()
			withFull, withBlobless, share = seconds(inFull), seconds(inBlobless), report.Times(ratio)
			if job.Role&jobs.NeedsClone != 0 {
				b.Judge(job.Name+", beside the faster clone", "≤ "+report.Times(maxShareOfClone), share, ratio <= maxShareOfClone)
			}
		}
		mostPoints = max(mostPoints, t.Traffic.Points())
		rows = append(rows, []string{
			job.Name, t.seconds.Spread(""), strconv.Itoa(t.Calls), strconv.Itoa(len(t.Traffic)), strconv.Itoa(t.Traffic.Trips()),
			strconv.Itoa(t.Traffic.Points()), withREST, withFull, withBlobless, share,
		})
	}
	b.Judge("Points of the costliest job", fmt.Sprint("≤ ", jobs.MaxPoints), strconv.Itoa(mostPoints), mostPoints <= jobs.MaxPoints)

	b.Heading("Jobs")
	b.Text("Seconds for each job against the sandbox, with %v added to every request, REST and git alike, at %g Mbit/s. The repository has %s commits. "+
		"The server is new for each of %d rounds, so it has nothing cached. Trips are requests of which each waited for the last.",
		jobNetwork.Delay, jobNetwork.Megabits, strings.TrimSpace(commits), b.JobRounds)
	b.Text("Each other way is timed once, and its outcome is checked as the server's is. REST is a script's requests, one after another. "+
		"A clone's figure is the clone and then the job's git commands: the full clone alone took %s s for %s MB, and the blobless one %s s for %s MB. "+
		"Share is the server's time over the faster clone's.",
		seconds(full.Time), megabytes(full.Traffic), seconds(blobless.Time), megabytes(blobless.Traffic))
	b.Table("Job | origin-mcp | Calls | Requests | Trips | Points | REST | Full clone | Blobless clone | Share", rows)
	return nil
}

func (b *Bench) growRepository(ctx context.Context, size source.Size, chosen []jobs.Job, before map[string]timing) error {
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(job jobs.Job) bool { return job.Role&jobs.Scales == 0 })
	if len(chosen) == 0 {
		return nil
	}
	rows := make([][]string, len(chosen))
	for i, job := range chosen {
		rows[i] = []string{job.Name}
	}
	for _, larger := range []struct {
		what string
		size source.Size
	}{
		{"history", source.Size{Commits: size.Commits * jobGrowth, Files: size.Files}},
		{"files", source.Size{Commits: size.Commits, Files: size.Files * jobGrowth}},
	} {
		rig, err := b.startRig(ctx, "", larger.size, jobNetwork)
		if err != nil {
			return err
		}
		after, err := b.timeJobs(rig, chosen)
		rig.Close()
		if err != nil {
			return fmt.Errorf("with more %s: %w", larger.what, err)
		}
		for i, job := range chosen {
			ratio := after[job.Name].seconds.Median() / before[job.Name].seconds.Median()
			b.Judge(fmt.Sprintf("%s, with %d× the %s", job.Name, jobGrowth, larger.what), "≤ "+report.Times(maxJobGrowth), report.Times(ratio), ratio <= maxJobGrowth)
			rows[i] = append(rows[i], report.Times(ratio))
		}
	}
	b.Text("The same jobs in larger repositories, as multiples of their times above. The sandbox's own work, which grows too, is part of each.")
	b.Table(fmt.Sprintf("Job | %d commits | %d files", size.Commits*jobGrowth, size.Files*jobGrowth), rows)
	return nil
}

func seconds(d time.Duration) string { return report.Number(d.Seconds()) }

func megabytes(traffic network.Traffic) string {
	var bytes int
	for _, exchange := range traffic {
		bytes += exchange.Bytes
	}
	return report.Number(float64(bytes) / 1e6)
}
