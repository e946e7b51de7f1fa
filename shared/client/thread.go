package client

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/rules"
)

// ThreadPrefix and a thread's name make the type of each task in that conversation.
// A thread that is named by a fact's id goes on from that fact.
const ThreadPrefix = "thread."

// MaxTurns bounds what a worker reads of a thread, and so how long one may be.
const MaxTurns = 100

var threadName = regexp.MustCompile(`^[\pL\pN_-]+$`)

// Turn is one finished exchange of a thread.
type Turn struct {
	Capability string        `json:"capability"`
	Asked      protocol.JSON `json:"asked"`
	Answered   protocol.JSON `json:"answered"`
}

// NextTurn makes the draft the next turn of a thread, and a child of its first unless it has a parent.
// It refuses a turn past the limit. Turns that died do not count.
func (c *Client) NextTurn(ctx context.Context, d *protocol.Draft, thread string, limit int) error {
	if !threadName.MatchString(thread) {
		return fmt.Errorf("a thread's name is letters, digits, - and _, not %q", thread)
	}
	d.Type = ThreadPrefix + thread
	turns, first := 0, ""
	for f, err := range c.Query(ctx, protocol.Query{Type: d.Type}) {
		if err != nil {
			return err
		}
		if f.State != protocol.Dead {
			turns, first = turns+1, f.ID
		}
	}
	if turns >= limit {
		return &ThreadFullError{Thread: thread, Turns: turns}
	}
	if d.ParentID == "" {
		d.ParentID = first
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
func (c *Client) History(ctx context.Context, of *protocol.Fact) (history []Turn, err error) {
	name, ok := strings.CutPrefix(of.Type, ThreadPrefix)
	if !ok || !threadName.MatchString(name) {
		return nil, nil
	}
	turns, err := Collect(c.Query(ctx, protocol.Query{Type: of.Type, State: protocol.Resolved}), MaxTurns)
	if rules.IsID(name) {
		if first, err := c.Fact(ctx, name); err == nil {
			turns = append(turns, first)
		} else if refusal.CodeOf(err) != refusal.NotFound {
			return nil, err
		}
	}
	for _, f := range slices.Backward(turns) {
		if f.Sequence >= of.Sequence || len(f.ResultIDs) == 0 {
			continue
		}
		answer, err := c.Fact(ctx, f.ResultIDs[0])
		if err != nil {
			return nil, err
		}
		history = append(history, Turn{Capability: strings.Join(f.NeedCapabilities, ","), Asked: f.Payload, Answered: answer.Payload})
	}
	return history, err
}
