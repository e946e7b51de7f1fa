package worker

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"factbus/shared/payload"
	"factbus/shared/protocol"
)

// InputsField is the member of a payload that lists facts for the worker to fetch.
// So a task can be given more than one payload holds. An id of a fact with results stands for those results.
const InputsField = protocol.InputsField

// Input is a fact that was handed to a task.
type Input struct {
	ID      string        `json:"fact_id"`
	Type    string        `json:"fact_type"`
	Payload protocol.JSON `json:"payload"`
}

// gather fetches the task's inputs and history.
func (t *Task) gather(ctx context.Context) (err error) {
	ids, ok := payload.Inputs(t.Payload)
	if !ok {
		return Never(errors.New("the payload's " + InputsField + " must be a list of fact ids"))
	}
	found := make([][]*protocol.Fact, len(ids))
	reader := t.Bus.NewReader()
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
	for _, facts := range found {
		for _, f := range facts {
			t.Inputs = append(t.Inputs, Input{ID: f.ID, Type: f.Type, Payload: f.Payload})
		}
	}
	t.History, err = reader.History(ctx, t.Fact)
	return err
}
