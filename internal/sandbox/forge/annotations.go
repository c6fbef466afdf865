package forge

import (
	"cmp"
	"fmt"
	"time"

	"origin-mcp/internal/sandbox/status"
)

const maxAnnotations = 100

// Annotation is a check run's note, perhaps on a place in the source.
type Annotation struct {
	ID         string    `json:"id"`
	CheckRunID string    `json:"checkRunId"`
	Level      string    `json:"annotationLevel"`
	Message    string    `json:"message"`
	Title      string    `json:"title"`
	RawDetails string    `json:"rawDetails"`
	CreatedAt  time.Time `json:"createdAt"`
	UpdatedAt  time.Time `json:"updatedAt"`
	Location   *Location `json:"location,omitempty"`
}

// Location is a range of lines, or of columns in one line.
type Location struct {
	Path      string `json:"path"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Columns   *struct {
		Start int `json:"startColumn"`
		End   int `json:"endColumn"`
	} `json:"columns,omitempty"`
}

func (l *Location) check(field string) error {
	switch {
	case l == nil:
		return nil
	case l.StartLine < 1 || l.EndLine < l.StartLine:
		return status.Invalid(field, "startLine must be at least 1, and endLine not before it")
	case l.Columns != nil && (l.StartLine != l.EndLine || l.Columns.Start < 1 || l.Columns.End < l.Columns.Start):
		return status.Invalid(field+".columns", "must be a range, counted from 1, in a single line")
	}
	_, err := CleanPath(field+".path", l.Path)
	return cmp.Or(err, status.Required(field+".path", l.Path))
}

// Annotate adds annotations to the run, all or nothing, and fills in their ids and times.
func (run *CheckRun) Annotate(annotations []*Annotation) error {
	if err := status.Count("annotations", len(annotations), 1, 25); err != nil {
		return err
	}
	now := Now()
	for i, a := range annotations {
		field := fmt.Sprintf("annotations[%d].", i)
		if err := cmp.Or(status.Required(field+"message", a.Message), status.MaxBytes(field+"message", a.Message, maxCheckText), a.Location.check(field+"location")); err != nil {
			return err
		}
		a.ID, a.CheckRunID, a.CreatedAt, a.UpdatedAt = NewID("cra"), run.ID, now, now
	}
	if len(run.Annotations)+len(annotations) > maxAnnotations {
		return status.ResourceExhausted.Errorf("a check run can have at most %d annotations", maxAnnotations)
	}
	run.Annotations = append(run.Annotations, annotations...)
	return nil
}
