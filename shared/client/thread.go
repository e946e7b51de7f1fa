package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"factbus/shared/protocol"
)

// ThreadPrefix and a thread's name make the type of each task in that conversation.
// A thread that is named by a fact's id goes on from that fact.
const ThreadPrefix = protocol.ThreadPrefix

// MaxTurns bounds what a worker reads of a thread, and so how long one may be.
const MaxTurns = protocol.MaxTurns

// Turn is one finished exchange of a thread.
type Turn struct {
	Capability string        `json:"capability"`
	Asked      protocol.JSON `json:"asked"`
	Answered   protocol.JSON `json:"answered"`
	// Files are those of the results and then of the task, with any payload that was not read whole.
	Files []protocol.File `json:"files,omitzero"`
}

// NextTurn makes the draft the next turn of a thread, and a child of its first unless it has a parent.
// It refuses a turn past the limit. Turns that died do not count.
func (c *Client) NextTurn(ctx context.Context, d *protocol.Draft, thread string, limit int) error {
	if protocol.ThreadOf(ThreadPrefix+thread) == "" {
		return fmt.Errorf("a thread's name is letters, digits, - and _, not %q", thread)
	}
	d.Type = ThreadPrefix + thread
	turns, first := 0, new(protocol.Fact)
	for f, err := range c.Query(ctx, protocol.Query{Type: d.Type}) {
		if err != nil {
			return err
		}
		if f.State != protocol.Dead {
			turns, first = turns+1, f
		} else if slices.Contains(first.CausationChain, f.ID) { // no work may start below a turn that was cancelled
			first = new(protocol.Fact)
		}
	}
	if turns >= limit {
		return &ThreadFullError{Thread: thread, Turns: turns}
	}
	if d.ParentID == "" {
		d.ParentID = first.ID
	}
	return nil
}

// ThreadFullError says that a thread has had all its turns.
type ThreadFullError struct {
	Thread string
	Turns  int
}

func (e *ThreadFullError) Error() string {
	return fmt.Sprintf("thread %s has had its %d turns", e.Thread, e.Turns)
}

// Turn reads one exchange of a thread.
func (r *Reader) Turn(ctx context.Context, ids protocol.TurnIDs) (Turn, error) {
	facts, err := r.Facts(ctx, append(slices.Clone(ids.Results), ids.Task))
	if err != nil {
		return Turn{}, err
	}
	results, task := facts[:len(ids.Results)], facts[len(ids.Results)]
	turn := Turn{Capability: strings.Join(task.NeedCapabilities, ","), Asked: task.Payload, Answered: Joined(results)}
	for _, from := range facts {
		turn.Files = append(turn.Files, from.Attachments()...)
	}
	return turn, nil
}
