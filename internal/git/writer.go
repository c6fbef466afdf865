package git

import (
	"context"
	"slices"
	"strings"

	"origin-mcp/internal/fault"
	"origin-mcp/internal/git/remote"
)

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
)

// A Writer is a scratch repository that can push.
type Writer struct {
	*Scratch
	destination Destination
	// receivePack waits for the advertisement, which is asked for on opening.
	receivePack func() (*remote.Advertisement, error)
}

// OpenWriter is like [Program.Open], for a call that may push.
func (p *Program) OpenWriter(ctx context.Context, destination Destination) (*Writer, error) {
	s, err := p.Open(ctx, destination)
	if err != nil {
		return nil, err
	}
	return &Writer{s, destination, s.discover(remote.ReceivePack)}, nil
}

// Head returns where a branch was when w was opened, or "" if there was none.
func (w *Writer) Head(branch string) (string, error) {
	ad, err := w.receivePack()
	if err != nil {
		return "", err
	}
	return ad.Refs[branchPrefix+branch], nil
}

// A Move takes a branch from one commit to another. With no From, it creates it.
type Move struct{ Branch, From, To string }

// Push makes all of the moves or none. It is refused if a branch is no longer
// where its move starts, so nobody's commit is lost.
func (w *Writer) Push(ctx context.Context, moves ...Move) error {
	var updates []remote.Update
	var revisions []string
	for _, move := range moves {
		if move.From != move.To {
			updates = append(updates, remote.Update{Ref: branchPrefix + move.Branch, Old: move.From, New: move.To})
			revisions = append(revisions, move.To)
		}
	}
	if len(updates) == 0 {
		return nil
	}
	// Origin has all that was fetched, which is packed, and all that is missing.
	return w.push(ctx, updates, lines(revisions)+prefixedLines("^", w.tips), "--revs", "--incremental", "--missing=allow-any")
}

// push sends updates, with the objects that git pack-objects makes of its input.
func (w *Writer) push(ctx context.Context, updates []remote.Update, input string, options ...string) error {
	refs := make([]string, len(updates))
	for i, update := range updates {
		if refs[i] = update.Ref; update.Old == "" {
			if err := w.checkNewRef(ctx, update.Ref); err != nil {
				return err
			}
		}
	}
	pack, err := w.run(ctx, input, slices.Concat([]string{"pack-objects", "--stdout", "--quiet"}, options)...)
	if err != nil {
		return err
	}
	ad, err := w.receivePack()
	if err != nil {
		return err
	}
	return w.destination.Write("push "+strings.Join(refs, " "), func() error {
		return w.remote.Push(ctx, ad, updates, []byte(pack))
	})
}

func (w *Writer) checkNewRef(ctx context.Context, ref string) error {
	name := strings.SplitN(ref, "/", 3)[2]
	valid := len(name) <= 255 && name != "HEAD" && !strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "refs/") && !strings.Contains(name, "\x00")
	if valid {
		var err error
		if _, valid, err = w.ask(ctx, "check-ref-format", ref); err != nil {
			return err
		}
	}
	if !valid {
		return fault.Argument("%.300q is not a name that git allows for a branch or a tag", name)
	}
	ad, err := w.receivePack()
	if err == nil && ad.Refs[ref] != "" {
		return fault.New(fault.AlreadyExists, "%s exists, and was left as it is", ref)
	}
	return err
}
