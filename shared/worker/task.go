package worker

import (
	"context"
	"fmt"
	"strings"

	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// Handler does tasks, several at once if the worker has several slots.
type Handler interface {
	// Handle returns the payload of the task's result. It must stop soon after ctx ends.
	// An error costs the task an attempt, unless it is made by Later, Never, Throttled or Unavailable.
	// All of an error goes to the bus, and only its first line to the log, so put a task's data on later lines.
	Handle(ctx context.Context, task *Task) (protocol.JSON, error)
}

// HandlerFunc makes a Handler of a function.
type HandlerFunc func(ctx context.Context, task *Task) (protocol.JSON, error)

// Handle implements Handler.
func (f HandlerFunc) Handle(ctx context.Context, task *Task) (protocol.JSON, error) {
	return f(ctx, task)
}

// Task is a fact that the worker has claimed, with what it refers to.
type Task struct {
	*protocol.Fact
	Inputs  []Input        // what the payload's input_fact_ids name
	History []client.Turn  // the earlier turns of its thread
	Bus     *client.Client // for a handler that reads or publishes facts itself

	// Attachments are the files of the task, of its inputs and of its thread, and any of their payloads that is binary or bulk,
	// under names that do not clash. Bus.Download, Bus.ReadFile and Bus.Save read them.
	Attachments []protocol.File

	attached attached
	renewal  *renewal // nil in a Task that a test has made
	tally    tally
}

// Progress tells the task's publisher how it is going. It does not wait.
func (t *Task) Progress(line string) {
	if t.renewal != nil {
		t.renewal.tell(func(o *outbox) { o.addLine(line) })
	}
}

// Write streams the next part of the answer, if the task's Stream is set. It neither waits nor fails.
// The handler must still return the whole answer.
func (t *Task) Write(p []byte) (int, error) {
	if t.renewal != nil && t.Stream {
		t.renewal.tell(func(o *outbox) { o.addText(p) })
	}
	return len(p), nil
}

// JSON is the payload, with the inputs added under "inputs" if there are any.
func (t *Task) JSON() protocol.JSON {
	if len(t.Inputs) == 0 {
		return t.Payload
	}
	return payload.With(t.Payload, "inputs", t.Inputs)
}

// Prompt is the task as a model should read it: its text or else its JSON, and then each input.
func (t *Task) Prompt() string {
	var prompt strings.Builder
	prompt.WriteString(payload.Text(payload.Without(t.Payload, InputsField)))
	for _, input := range t.Inputs {
		fmt.Fprintf(&prompt, "\n\n<input fact_id=%q fact_type=%q>\n%s\n</input>", input.ID, input.Type, payload.Text(input.Payload))
	}
	return prompt.String()
}
