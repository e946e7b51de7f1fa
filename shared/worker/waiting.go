package worker

import (
	"context"
	"errors"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

// A task may run again, after a failure or the loss of its worker. What it does through these is then not done twice.
// While it waits in one of them its slot is free, and its time stands still.

// Ask gives a subtask to whoever has a capability, and returns the result. If the subtask dies, the error is a client.DeadError.
// client.Call with the task's Bus does the same with types.
func (t *Task) Ask(ctx context.Context, capability string, input protocol.JSON) (protocol.JSON, error) {
	return client.Call[protocol.JSON](ctx, t.Bus, capability, input)
}

// AskPerson returns a person's answer. If none comes by the deadline, and there is no default, the error is a client.DeadError.
func (t *Task) AskPerson(ctx context.Context, text string, q protocol.Question) (string, error) {
	return t.Bus.Question(ctx, text, q)
}

// Approve reports whether a person says yes.
func (t *Task) Approve(ctx context.Context, text string) (bool, error) {
	_, err := t.AskPerson(ctx, text, protocol.Question{Approval: true})
	if dead, ok := errors.AsType[client.DeadError](err); ok && dead.DeadReason == protocol.Declined {
		return false, nil
	}
	return err == nil, err
}

// Once calls do and records its result under a name, unless an earlier attempt has. It returns what was recorded.
func (t *Task) Once(ctx context.Context, name string, do func() (protocol.JSON, error)) (protocol.JSON, error) {
	step, err := t.Bus.Once(ctx, name, func(record *protocol.Draft) (err error) {
		record.Payload, err = do()
		return err
	})
	if err == nil {
		step, err = t.Bus.Whole(ctx, step)
	}
	if err != nil {
		return nil, err
	}
	return step.Payload, nil
}
