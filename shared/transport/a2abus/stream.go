package a2abus

import (
	"context"
	"iter"
	"reflect"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/core/rules"
	"factbus/shared/protocol"
)

// lookEvery is how late, in seconds, a stream may tell of a claim. It tells of chunks and of the end at once.
const lookEvery = 0.2

// wait returns the fact at its end or after a moment, and reports whether the request should wait again. It should not for a task that needs input.
func (a agent) wait(ctx context.Context, f *protocol.Fact) (_ *protocol.Fact, again bool, err error) {
	start, seconds := time.Now(), 0.5
	if a.home == Function { // each look is billed
		seconds = 1
	}
	if f, err = a.as.Fact(ctx, f.ID, seconds); err != nil {
		return nil, false, err
	}
	stopping := time.Since(start) < rules.Duration(seconds) // only a bus that stops cuts a wait short
	question, err := a.openQuestion(ctx, f)
	return f, !stopping && question == nil, err
}

func (a agent) SendStreamingMessage(ctx context.Context, r *a2a.SendMessageRequest) iter.Seq2[a2a.Event, error] {
	f, err := a.publish(ctx, r, true)
	return a.stream(ctx, f, err)
}

func (a agent) SubscribeToTask(ctx context.Context, r *a2a.SubscribeToTaskRequest) iter.Seq2[a2a.Event, error] {
	f, err := a.fact(ctx, r.ID)
	if err == nil && f.State.Ended() {
		err = refuse(a2a.ErrUnsupportedOperation, "task %s has ended; get it instead", f.ID)
	}
	return a.stream(ctx, f, err)
}

func (a agent) stream(ctx context.Context, f *protocol.Fact, err error) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		if err == nil {
			err = a.follow(ctx, f, func(event a2a.Event) bool { return yield(event, nil) })
		}
		if a.translate(ctx, &err); err != nil {
			yield(nil, err)
		}
	}
}

// follow sends the task, and then what changes in it, until it ends or needs input, or send returns false.
func (a agent) follow(ctx context.Context, f *protocol.Fact, send func(a2a.Event) bool) error {
	told, err := a.withArtifacts(ctx, f, nil)
	if err != nil || !send(told) {
		return err
	}
	var draft draftArtifact
	var page protocol.StreamPage
	for status := told.Status; !f.State.Ended() && status.State != a2a.TaskStateInputRequired; {
		from, start := page.Next, time.Now()
		if page, err = a.as.Stream(ctx, f.ID, from, lookEvery); err != nil {
			return err
		}
		for _, chunk := range page.Chunks {
			if event := draft.event(f, chunk); event != nil && !send(event) {
				return nil
			}
		}
		if page.Next == from && !page.Ended && time.Since(start) < rules.Duration(lookEvery) { // only a bus that stops cuts a wait short
			return nil
		}
		latest, err := a.as.Fact(ctx, f.ID, 0)
		if err != nil {
			return err
		}
		if latest.State.Ended() && !page.Ended { // its last chunks come first
			continue
		}
		if f = latest; f.Stream { // the chunks bring each line
			f.Progress = ""
		}
		task, err := a.withArtifacts(ctx, f, new(0))
		if err != nil {
			return err
		}
		for i, artifact := range task.Artifacts {
			last := &a2a.TaskArtifactUpdateEvent{TaskID: task.ID, ContextID: task.ContextID, Artifact: artifact, LastChunk: true}
			if i == 0 {
				draft.finish(last)
			}
			if !send(last) {
				return nil
			}
		}
		if !reflect.DeepEqual(task.Status, status) && !send(&a2a.TaskStatusUpdateEvent{TaskID: task.ID, ContextID: task.ContextID, Status: task.Status}) {
			return nil
		}
		status = task.Status
	}
	return nil
}
