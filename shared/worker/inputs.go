package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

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
// The inputs are those that the fact itself names, which are the ones that the bus has checked.
func (t *Task) gather(ctx context.Context, bulk bool) (err error) {
	ids, ok := payload.Inputs(t.Payload)
	if !ok {
		return Never(errors.New("the payload's " + InputsField + " must be a list of fact ids"))
	}
	found := make([][]*protocol.Fact, len(ids))
	reader := t.Bus.NewReader()
	if reader.Bulk = bulk; !bulk || len(ids) > 0 {
		whole, err := reader.Whole(ctx, t.Fact)
		if err != nil {
			return blameRead(err)
		}
		t.Fact = whole
	}
	fetches, fetching := errgroup.WithContext(ctx)
	fetches.SetLimit(8)
	for i, id := range ids {
		fetches.Go(func() (err error) {
			found[i], err = reader.Input(fetching, id)
			return err
		})
	}
	if err := fetches.Wait(); err != nil {
		return fmt.Errorf("an input could not be read: %w", err)
	}
	var folder payload.Folder
	folder.Add(t.Fact.Attachments()...)
	for _, f := range slices.Concat(found...) {
		t.Inputs = append(t.Inputs, Input{ID: f.ID, Type: f.Type, Payload: f.Payload, Files: folder.Add(f.Attachments()...)})
	}
	t.History, err = reader.History(ctx, t.Fact)
	for i, turn := range slices.Backward(t.History) { // so that the latest version of a file keeps its name
		t.History[i].Files = folder.Add(turn.Files...)
	}
	t.Attachments = folder.Files
	return err
}

// blameRead spares the retries of a payload that can never be read.
func blameRead(err error) error {
	if code := refusal.CodeOf(err); code == refusal.TooLarge || code == refusal.Invalid {
		return Never(err)
	}
	return err
}
