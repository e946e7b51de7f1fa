package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"strings"
	"time"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// DeadError says that a task or a question has died.
type DeadError struct{ *protocol.Fact }

func (e DeadError) Error() string {
	what := "task"
	if e.Question != nil {
		what = "question"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s is dead (%s)\n%s", what, e.ID, e.DeadReason, e.LastError))
}

// Call gives an input to whoever has a capability, and returns the result. A string is text, and any other type a JSON object.
func Call[Out any](ctx context.Context, c *Client, capability string, input any) (out Out, _ error) {
	body, err := payload.From(input)
	if err != nil {
		return out, err
	}
	done, err := c.Ask(ctx, protocol.Draft{Type: protocol.RequestType(capability), NeedCapabilities: []string{capability}, Payload: body})
	if err != nil {
		return out, err
	}
	if out, err = payload.As[Out](Joined(done.Results)); err != nil {
		err = fmt.Errorf("the result of task %s: %w", done.ID, err)
	}
	return out, err
}

// Ask publishes a task or a question, waits for its end, and returns it with its Results. If it dies, the error is a DeadError.
// It cancels the task if ctx ends. Within a task it makes a child, which stands for the next attempt to take over.
func (c *Client) Ask(ctx context.Context, d protocol.Draft) (ended *protocol.Fact, err error) {
	d.ParentID, d.Kind = cmp.Or(d.ParentID, c.task), cmp.Or(d.Kind, protocol.Request)
	err = c.withAsker(ctx, func(claw *Claw, events *Events) error {
		lingering, giveUp := Linger(ctx, 2*time.Second) // a publish that was cut short would leave a task whose id nobody has
		defer giveUp()
		task, err := claw.Publish(lingering, d)
		if err != nil {
			return err
		}
		if ended, err = events.await(ctx, c, task, nil); err != nil && ctx.Err() != nil && !c.IsHolderOf(d.ParentID) {
			_, _ = claw.Cancel(lingering, task.ID) // the caller is told of its own error
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case ended.State == protocol.Dead:
		return ended, DeadError{ended}
	}
	ended.Results, err = c.Results(ctx, ended)
	return ended, err
}

// Question puts a question to a person, and returns the answer. After a no, or a deadline with no default, the error is a DeadError.
func (c *Client) Question(ctx context.Context, text string, q protocol.Question) (string, error) {
	answered, err := c.Ask(ctx, protocol.Draft{Payload: payload.OfText(text), Question: &q})
	if err != nil {
		return "", err
	}
	return payload.Text(Joined(answered.Results)), nil
}

// Inbox yields the open questions, newest first.
func (c *Client) Inbox(ctx context.Context) iter.Seq2[*protocol.Fact, error] {
	return c.Query(ctx, protocol.Query{Type: protocol.QuestionType, State: protocol.Published, Limit: new(protocol.MaxQueryLimit)})
}

// Answer answers a question. It is sent once.
func (c *Client) Answer(ctx context.Context, id string, r protocol.AnswerRequest) (protocol.Receipt, error) {
	return call[protocol.Receipt](ctx, c, http.MethodPost, factPath(id)+"/answer", r)
}

// Once returns the record of the task's step with a name. Only if no attempt has made one does it call do, which fills in the payload.
// A step that fails is not recorded. One that is cut off before its record is done again.
func (c *Client) Once(ctx context.Context, name string, do func(*protocol.Draft) error) (*protocol.Fact, error) {
	if !c.IsHolderOf(c.task) {
		return nil, errors.New("a step belongs to a task, and this runs in none")
	}
	if name == "" || len(name) > protocol.MaxNameBytes { // the bus would refuse it only once the step is done
		return nil, fmt.Errorf("a step needs a name of 1 to %d bytes", protocol.MaxNameBytes)
	}
	task, err := c.Fact(ctx, c.task)
	if err != nil {
		return nil, err
	}
	step, err := c.Fact(ctx, protocol.IDOfStep(task, name))
	if refusal.CodeOf(err) != refusal.NotFound {
		return step, err
	}
	record := protocol.Draft{ParentID: c.task, Step: name}
	if err := do(&record); err != nil {
		return nil, err
	}
	lingering, giveUp := Linger(ctx, 2*time.Second) // the step is done, so a stop should not lose it
	defer giveUp()
	err = c.withAsker(lingering, func(claw *Claw, _ *Events) (err error) {
		step, err = claw.Publish(lingering, record)
		return err
	})
	return step, err
}
