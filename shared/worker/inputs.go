package worker

import (
	"context"
	"fmt"
	"slices"

	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// InputsField is the member of a payload that lists facts for the worker to fetch.
// So a task can be given more than one payload holds. An id of a fact with results stands for those results.
const InputsField = protocol.InputsField

// Input is a fact that was handed to a task.
type Input struct {
	ID      string        `json:"fact_id"`
	Type    string        `json:"fact_type"`
	Payload protocol.JSON `json:"payload"`
	// Files include a payload that was not read whole. They have the names that they have in Task.Attachments.
	Files []protocol.File `json:"files,omitzero"`
}

// gather fetches the rest of the task's payload, its inputs and its history.
// It names the files itself, since for a handler of bulk a long text is one of them.
func (t *Task) gather(ctx context.Context, bulk bool) (err error) {
	var refers protocol.Context
	if ids, ok := payload.Inputs(t.Payload); !ok || len(ids) > 0 || protocol.ThreadOf(t.Type) != "" {
		if refers, err = t.Bus.Context(ctx, t.ID); err != nil {
			return blameRead(err)
		}
	}
	reader := t.Bus.NewReader()
	if reader.Bulk = bulk; !bulk || len(refers.Inputs) > 0 {
		whole, err := reader.Whole(ctx, t.Fact)
		if err != nil {
			return blameRead(err)
		}
		t.Fact = whole
	}
	inputs, err := reader.Facts(ctx, refers.Inputs)
	if err != nil {
		return fmt.Errorf("an input could not be read: %w", err)
	}
	var folder payload.Folder
	folder.Add(t.Fact.Attachments()...)
	for _, f := range inputs {
		t.Inputs = append(t.Inputs, Input{ID: f.ID, Type: f.Type, Payload: f.Payload, Files: folder.Add(f.Attachments()...)})
	}
	for _, ids := range slices.Backward(refers.History) { // so that the latest version of a file keeps its name
		turn, err := reader.Turn(ctx, ids)
		if err != nil {
			return err
		}
		turn.Files = folder.Add(turn.Files...)
		t.History = slices.Insert(t.History, 0, turn)
	}
	t.Attachments = folder.Files
	return nil
}

// blameRead spares the retries of a payload that can never be read.
func blameRead(err error) error {
	if code := refusal.CodeOf(err); code == refusal.TooLarge || code == refusal.Invalid {
		return Never(err)
	}
	return err
}
