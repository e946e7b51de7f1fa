package client

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// ThreadPrefix and a thread's name make the type of each task in that conversation.
// A thread that is named by a fact's id goes on from that fact.
const ThreadPrefix = protocol.ThreadPrefix

// MaxTurns bounds what a worker reads of a thread, and so how long one may be.
const MaxTurns = 100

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

// History returns the answered turns that came before a fact in its thread, oldest first. A fact in no thread has none.
func (r *Reader) History(ctx context.Context, of *protocol.Fact) (history []Turn, _ error) {
	turns, err := r.earlierTurns(ctx, of)
	if err != nil {
		return nil, err
	}
	for _, f := range slices.Backward(turns) {
		results, err := r.results(ctx, f)
		if err != nil {
			return nil, err
		}
		if f, err = r.Whole(ctx, f); err != nil {
			return nil, err
		}
		turn := Turn{Capability: strings.Join(f.NeedCapabilities, ","), Asked: f.Payload, Answered: Joined(results)}
		for _, from := range append(results, f) {
			turn.Files = append(turn.Files, from.Attachments()...)
		}
		history = append(history, turn)
	}
	return history, nil
}

// earlierTurns lists them newest first.
func (r *Reader) earlierTurns(ctx context.Context, of *protocol.Fact) (turns []*protocol.Fact, _ error) {
	name := protocol.ThreadOf(of.Type)
	if name == "" {
		return nil, nil
	}
	counts := func(f *protocol.Fact) bool { return f.Sequence < of.Sequence && len(f.ResultIDs) > 0 }
	for f, err := range r.client.Query(ctx, protocol.Query{Type: of.Type, State: protocol.Resolved}) {
		if err != nil {
			return nil, err
		}
		if counts(f) {
			turns = append(turns, f)
		}
		if len(turns) > MaxTurns {
			return nil, fmt.Errorf("thread %s has more than %d turns, which is the most that a worker reads; start another", name, MaxTurns)
		}
	}
	if protocol.IsID(name) {
		if first, err := r.client.Fact(ctx, name); err == nil && counts(first) {
			turns = append(turns, first)
		} else if err != nil && refusal.CodeOf(err) != refusal.NotFound {
			return nil, err
		}
	}
	return turns, nil
}
