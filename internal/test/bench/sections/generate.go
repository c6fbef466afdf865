package sections

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"origin-mcp/internal/test/bench/enlarge"
	"origin-mcp/internal/test/bench/process"
	"origin-mcp/internal/test/bench/report"
)

const (
	maxGenerate  = 5 * time.Second
	generateRuns = 3
	copies       = 10
)

// Generate times the compiler, in copies of the repository.
func (b *Bench) Generate(ctx context.Context) error {
	plain, large, compiler := filepath.Join(b.Lab.Temp, "plain"), filepath.Join(b.Lab.Temp, "large"), filepath.Join(b.Lab.Temp, "gen")
	for _, dir := range []string{plain, large} {
		if err := os.CopyFS(dir, sourcesOnly{os.DirFS(b.Lab.Root)}); err != nil {
			return err
		}
	}
	if err := enlarge.Inputs(large, copies); err != nil {
		return err
	}
	if _, err := process.Run(ctx, plain, "go", "build", "-o", compiler, "./gen"); err != nil {
		return err
	}

	warm, err := interleave(generateRuns, []string{plain}, func(dir string) (float64, error) {
		usage, err := process.Run(ctx, dir, "go", "generate")
		return usage.Wall.Seconds(), err
	})
	if err != nil {
		return err
	}
	cpu, err := interleave(generateRuns, []string{plain, large}, func(dir string) (float64, error) {
		usage, err := process.Run(ctx, dir, compiler)
		return usage.CPU.Seconds(), err
	})
	if err != nil {
		return err
	}
	tools, err := countDefinitions(plain, large)
	if err != nil {
		return err
	}

	took, growth := warm[0].Median(), cpu[1].Over(cpu[0])
	b.Heading("The compiler")
	b.Text("The median of %d runs in a copy of the repository, after one to warm up. The large inputs hold %d renamed copies of every operation, schema, "+
		"overlay action, shape, call and tool; the Go build is no part of the compiler's own time.", generateRuns, copies)
	b.Table("What | Measured | Verdict", [][]string{
		{"`go generate`, by the clock", warm[0].Spread(" s"), b.Judge("`go generate`, warm", fmt.Sprint("under ", maxGenerate), report.Number(took)+" s", took < maxGenerate.Seconds())},
		{fmt.Sprintf("The compiler's CPU, %d tools", tools[0]), cpu[0].Spread(" s"), ""},
		{fmt.Sprintf("The compiler's CPU, %d tools", tools[1]), cpu[1].Spread(" s"), ""},
		{"Growth", growth.Spread("×"), b.Judge("The compiler on ten times the input", fmt.Sprintf("at most %d×", maxGrowth), report.Times(growth.Median()), growth.Median() <= maxGrowth)},
	})
	return nil
}

// countDefinitions returns how many tools the compiler wrote in each copy, and
// fails unless it really did the larger job.
func countDefinitions(plain, large string) (counts [2]int, err error) {
	for i, root := range []string{plain, large} {
		files, err := os.ReadDir(filepath.Join(root, "generated", "tools", "definitions"))
		if err != nil {
			return counts, err
		}
		counts[i] = len(files)
	}
	if counts[1] != copies*counts[0] {
		err = fmt.Errorf("the large inputs gave %d tools, not %d times %d", counts[1], copies, counts[0])
	}
	return counts, err
}

// sourcesOnly hides what is large and no input of the compiler.
type sourcesOnly struct{ fs.FS }

func (s sourcesOnly) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(s.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return slices.Contains([]string{".git", ".cache", "bin", "dist", "node_modules"}, entry.Name())
	}), err
}
