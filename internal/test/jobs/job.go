// Package jobs does an agent's everyday jobs through the built server, against
// the sandbox, checks each outcome with git, and counts what it cost. `make
// jobs`, the test of the budgets and the benchmark all run these.
package jobs

import (
	"errors"
	"fmt"
	"time"

	"origin-mcp/internal/test/jobs/network"
)

// A Job is something that an agent is asked to do.
type Job struct {
	Name string
	// Role says how the benchmark judges it.
	Role Role
	// prepare makes what the job starts from.
	prepare func(*scene) task
}

// A Role is a set of the benchmark's comparisons.
type Role int

const (
	// NeedsClone marks a job that cannot be done on REST.
	NeedsClone Role = 1 << iota
	// Scales marks one whose time must not depend on the repository's size.
	Scales
	// Once marks one that cannot be done again on the same rig.
	Once
)

// All is every job.
var All = []Job{
	{"Find files by name", 0, findFiles},
	{"Who changed this line, and why", NeedsClone, blameLine},
	{"A file's history across a rename", NeedsClone, followFile},
	{"The subjects of 30 commits", 0, listSubjects},
	{"Change one line", Scales, changeLine},
	{"Rename a symbol in 23 files", 0, renameSymbol},
	{"Move a folder", Scales, moveFolder},
	{"Review a 103-file pull request", 0, review},
	{"Re-review two lines after a rebase", NeedsClone, reviewAgain},
	{"The demo's bug, from failing check to merge", Once, fixDemo},
	{"Update a branch through a conflict", NeedsClone | Scales, updateBranch},
	{"Backport a pull request, and open the new one", NeedsClone | Scales, backport},
	{"Revert a pull request, and open the new one", NeedsClone, revert},
	{"Release notes since a tag", NeedsClone, releaseNotes},
	{"What needs me", 0, inbox},
}

// A task is a job that is ready to be done once, in one of its ways.
type task struct {
	budget Budget
	// withTools does the job as an agent would, and fails on a wrong answer.
	withTools func(*agent)
	// withGit does it in a fresh clone, and withREST on Origin's API. Either may be nil.
	withGit  func(clone, client)
	withREST func(client)
	// check, if there is one, fails unless Origin's repository is as the job must leave it.
	check func()
}

// MaxPoints is what any job may take of a user's 600 points a minute.
const MaxPoints = 60

// A Budget is the most that a job may cost. Zero is no limit.
type Budget struct {
	Calls int
	// Bytes counts what the model reads and what it writes.
	Bytes int
}

// A Cost is what doing a job took.
type Cost struct {
	Budget Budget
	Calls  int
	// Read counts the bytes of results' text, and Written those of arguments.
	Read, Written int
	Traffic       network.Traffic
	Time          time.Duration
}

// Overrun says how the cost exceeds its budget, or is nil.
func (c Cost) Overrun() error {
	over := func(what string, spent, limit int) error {
		if limit == 0 || spent <= limit {
			return nil
		}
		return fmt.Errorf("%d %s, for a budget of %d", spent, what, limit)
	}
	return errors.Join(over("calls", c.Calls, c.Budget.Calls), over("bytes", c.Read+c.Written, c.Budget.Bytes), over("points", c.Traffic.Points(), MaxPoints))
}

// A failure ends a job from any depth, as FailNow ends a test, so that a job
// reads as the list of its steps. Exported functions return it as an error.
type failure struct{ error }

func failf(format string, values ...any) { panic(failure{fmt.Errorf(format, values...)}) }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// catch, when deferred, stores a failure in err.
func catch(err *error) {
	switch reason := recover().(type) {
	case nil:
	case failure:
		*err = reason.error
	default:
		panic(reason)
	}
}
