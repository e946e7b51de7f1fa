package a2abus

import (
	"context"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/bus"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
)

// agent answers one call. Its tasks are the facts that the caller's key published through A2A.
type agent struct {
	server
	unoffered
	as         bus.Caller
	capability string // "" at /a2a
	who        protocol.Credentials
	busURL     string // by which the caller came
}

func (a agent) owns(f *protocol.Fact) bool {
	return f.SourceClawID == a.who.ClawID && (a.capability == "" || slices.Contains(f.NeedCapabilities, a.capability))
}

func (a agent) fact(ctx context.Context, id a2a.TaskID) (*protocol.Fact, error) {
	if id == "" {
		return nil, refuse(a2a.ErrInvalidParams, "the task's id is required")
	}
	f, err := a.as.Fact(ctx, string(id), 0)
	if refusal.CodeOf(err) == refusal.NotFound || err == nil && !a.owns(f) {
		return nil, refuse(a2a.ErrTaskNotFound, "there is no task %.64q for this agent and key", id)
	}
	return f, err
}

func (a agent) GetTask(ctx context.Context, r *a2a.GetTaskRequest) (_ *a2a.Task, err error) {
	defer a.translate(ctx, &err)
	if err := checkHistoryLength(r.HistoryLength); err != nil {
		return nil, err
	}
	f, err := a.fact(ctx, r.ID)
	if err != nil {
		return nil, err
	}
	return a.withArtifacts(ctx, f, r.HistoryLength)
}

func (a agent) CancelTask(ctx context.Context, r *a2a.CancelTaskRequest) (_ *a2a.Task, err error) {
	defer a.translate(ctx, &err)
	f, err := a.fact(ctx, r.ID)
	if err == nil {
		_, err = a.as.Cancel(ctx, f.ID, a.who)
	}
	if err != nil {
		return nil, err
	}
	return a.GetTask(ctx, &a2a.GetTaskRequest{ID: r.ID})
}

func checkHistoryLength(length *int) error {
	if length != nil && *length < 0 {
		return refuse(a2a.ErrInvalidParams, "historyLength must be at least 0")
	}
	return nil
}
