// Command run does every job once, and prints what each cost as Markdown. It
// fails if a job does, or is over its budget.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/alecthomas/kong"

	"origin-mcp/internal/test/jobs"
	"origin-mcp/internal/test/jobs/source"
)

type command struct {
	Bin        string         `help:"The folder with origin-mcp and origin-sandbox." default:"bin" type:"existingdir"`
	Repo       string         `help:"Run on a copy of this git repository, rather than on Go's standard library." env:"JOBS_REPO" placeholder:"PATH"`
	Only       *regexp.Regexp `help:"Do only the jobs whose names match." placeholder:"REGEXP"`
	Transcript bool           `help:"Print every call, result and request to stderr."`
}

func main() {
	var c command
	parsed := kong.Parse(&c, kong.Name("jobs"))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := c.run(ctx)
	stop()
	parsed.FatalIfErrorf(err)
}

func (c *command) run(ctx context.Context) error {
	config := jobs.Config{Sandbox: filepath.Join(c.Bin, "origin-sandbox"), Server: filepath.Join(c.Bin, "origin-mcp"), Source: source.Repo(c.Repo)}
	if c.Transcript {
		config.Transcript = os.Stderr
	}
	if c.Repo == "" {
		dir, err := os.MkdirTemp("", "origin-jobs-source-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if config.Source, err = source.Library(ctx, dir); err != nil {
			return err
		}
	}
	rig, err := jobs.Start(ctx, config)
	if err != nil {
		return err
	}
	defer rig.Close()

	var problems []error
	fmt.Println("| Job | Calls | Bytes read | Bytes written | Requests | Points | Budget: calls | Budget: bytes |\n|---|---|---|---|---|---|---|---|")
	for _, job := range jobs.All {
		if c.Only != nil && !c.Only.MatchString(job.Name) {
			continue
		}
		cost, err := rig.WithTools(job)
		if err == nil {
			fmt.Printf("| %s | %d | %d | %d | %d | %d | %s | %s |\n", job.Name, cost.Calls, cost.Read, cost.Written,
				len(cost.Traffic), cost.Traffic.Points(), limit(cost.Budget.Calls), limit(cost.Budget.Bytes))
			err = cost.Overrun()
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", job.Name, err))
		}
	}
	return errors.Join(problems...)
}

func limit(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
