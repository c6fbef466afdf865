package jobs

import (
	"os"
	"testing"

	"origin-mcp/internal/test/e2e/harness"
	"origin-mcp/internal/test/jobs/source"
)

func TestMain(m *testing.M) { harness.Main(m) }

func TestJobsStayWithinTheirBudgets(t *testing.T) {
	t.Parallel()
	config := Config{Sandbox: harness.Binary(t, "origin-sandbox"), Server: harness.Binary(t, "origin-mcp"), Source: source.Repo(os.Getenv("JOBS_REPO"))}
	if config.Source == "" {
		var err error
		config.Source, err = source.Library(t.Context(), t.TempDir())
		harness.Must(t, err)
	}
	rig, err := Start(t.Context(), config)
	harness.Must(t, err)
	t.Cleanup(rig.Close)

	for _, job := range All {
		t.Run(job.Name, func(t *testing.T) {
			cost, err := rig.WithTools(job)
			harness.Must(t, err)
			if err := cost.Overrun(); err != nil {
				t.Errorf("%v\n%s", err, cost.Traffic)
			}
		})
	}
}
