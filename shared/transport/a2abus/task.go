package a2abus

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/protocol"
)

// This file is a fact as a task. The payload holds only the message's parts, so that any worker can read it.
// The message's id ends the idempotency key, and the context is the subject key, or else the fact's own id.

// messageKey is scoped, since two keys or two agents may well see the same message id.
func (a agent) messageKey(capability, messageID string) string {
	return protocol.DeriveID("a2a", a.who.ClawID, capability) + messageID
}

func contextOf(f *protocol.Fact) string { return cmp.Or(f.SubjectKey, f.ID) }

// threadOf is the type of a context's later turns. A name of the client's own is scoped by its key.
func (a agent) threadOf(contextID string) string {
	if protocol.IsID(contextID) {
		return protocol.ThreadPrefix + contextID
	}
	return protocol.ThreadPrefix + "a2a-" + protocol.DeriveID("context", a.who.ClawID, contextID)
}

func (a agent) taskOf(ctx context.Context, f *protocol.Fact, historyLength *int) (*a2a.Task, error) {
	task := &a2a.Task{ID: a2a.TaskID(f.ID), ContextID: contextOf(f), Status: statusOf(f)}
	if historyLength == nil || *historyLength > 0 {
		parts, err := a.partsOf(ctx, f, new(int64(-1))) // the client has the bytes that it sent
		if err != nil {
			return nil, err
		}
		asked := a2a.NewMessageForTask(a2a.MessageRoleUser, task, parts...)
		asked.ID = f.IdempotencyKey[min(protocol.IDLength, len(f.IdempotencyKey)):]
		task.History = []*a2a.Message{asked}
	}
	question, err := a.openQuestion(ctx, f)
	if question != nil {
		task.Status, err = a.askingStatus(ctx, f, question)
	}
	return task, err
}

// withArtifacts is taskOf with an artifact for each result.
func (a agent) withArtifacts(ctx context.Context, f *protocol.Fact, historyLength *int) (*a2a.Task, error) {
	task, err := a.taskOf(ctx, f, historyLength)
	if err != nil {
		return nil, err
	}
	room := a.as.MostInAnAnswer()
	for _, id := range f.ResultIDs {
		result, err := a.as.Fact(ctx, id, 0)
		if err != nil {
			return nil, err
		}
		parts, err := a.partsOf(ctx, result, &room)
		if err != nil {
			return nil, err
		}
		task.Artifacts = append(task.Artifacts, &a2a.Artifact{ID: a2a.ArtifactID(id), Name: result.Type, Parts: parts})
	}
	return task, nil
}

func statusOf(f *protocol.Fact) a2a.TaskStatus {
	state, note := stateOf(f)
	status := a2a.TaskStatus{State: state, Timestamp: timeOf(f.StateSince)}
	if note != "" {
		status.Message = a2a.NewMessageForTask(a2a.MessageRoleAgent, a2a.TaskInfo{TaskID: a2a.TaskID(f.ID), ContextID: contextOf(f)}, a2a.NewTextPart(note))
		status.Message.ID = protocol.DeriveID("status", f.ID, note)
	}
	return status
}

func timeOf(seconds float64) *time.Time {
	return new(protocol.Time(seconds).Truncate(time.Millisecond).UTC())
}

// stateOf keeps a task working between its attempts, since a client does not expect it to go back.
func stateOf(f *protocol.Fact) (state a2a.TaskState, note string) {
	switch {
	case f.State == protocol.Resolved:
		return a2a.TaskStateCompleted, ""
	case f.DeadReason == protocol.Cancelled:
		return a2a.TaskStateCanceled, ""
	case f.State == protocol.Dead && f.DeadReason == protocol.TTLExpired:
		return a2a.TaskStateFailed, strings.TrimSpace("no worker took the task in time\n" + f.LastError)
	case f.State == protocol.Dead:
		return a2a.TaskStateFailed, cmp.Or(f.LastError, string(f.DeadReason))
	case f.State == protocol.Claimed:
		return a2a.TaskStateWorking, f.Progress
	case len(f.WaitsFor) > 0:
		return a2a.TaskStateWorking, ""
	case f.Attempt > 0:
		return a2a.TaskStateWorking, "waiting for another attempt: " + cmp.Or(f.LastError, "its worker handed it back")
	}
	return a2a.TaskStateSubmitted, ""
}
