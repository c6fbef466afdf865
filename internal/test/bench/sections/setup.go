package sections

import (
	"debug/buildinfo"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"origin-mcp/internal/test/bench/lab"
	"origin-mcp/internal/test/bench/report"
)

// Setup prints the machine and the programs that the figures are for.
func (b *Bench) Setup() error {
	if len(b.chosen(slices.Concat(b.Lab.Book.Workloads, b.Lab.Book.Cases)))+len(b.chosenJobs()) == 0 {
		return fmt.Errorf("--only: no job, workload or case matches %s", b.Only)
	}
	machine, err := describeMachine()
	if err != nil {
		return err
	}
	programs, err := b.describePrograms()
	if err != nil {
		return err
	}
	b.Text("# origin-mcp benchmark, %s", time.Now().UTC().Format(time.DateOnly))
	b.Text("%s. %s. Seed %d, scale %g. A figure in brackets is the range over the rounds; a KB is 1,000 bytes.", machine, programs, b.Lab.Seed, b.Lab.Scale)

	if len(b.Lab.ProductEnv)+len(b.Lab.PeerEnv) > 0 {
		b.Text("The product runs with the variables %v, and the peers with %v.", b.Lab.ProductEnv, b.Lab.PeerEnv)
	}
	return nil
}

func describeMachine() (string, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return "", err
	}
	cpus, err := proc.CPUInfo()
	if err != nil {
		return "", err
	}
	memory, err := proc.Meminfo()
	if err != nil {
		return "", err
	}
	busy, err := proc.LoadAvg()
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%d cores of %s, %s GiB, %s/%s, load average %.1f at the start",
		runtime.NumCPU(), cpus[0].ModelName, report.Number(float64(*memory.MemTotalBytes)/(1<<30)), runtime.GOOS, runtime.GOARCH, busy.Load1), nil
}

// describePrograms reads the versions from the binaries themselves.
func (b *Bench) describePrograms() (string, error) {
	var parts []string
	for _, kind := range []lab.Kind{lab.Product, lab.GoSDK, lab.MCPGo} {
		info, err := buildinfo.ReadFile(b.Lab.Binary(kind))
		if err != nil {
			return "", err
		}
		if kind == lab.Product {
			parts = append(parts, fmt.Sprintf("%s %s, built with %s", kind, info.Main.Version, info.GoVersion))
			continue
		}
		for _, module := range info.Deps {
			if path.Base(module.Path) == string(kind) {
				parts = append(parts, module.Path+" "+module.Version)
			}
		}
	}
	return strings.Join(parts, "; "), nil
}
