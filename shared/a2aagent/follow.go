package a2aagent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aevent"

	"factbus/shared/pause"
	"factbus/shared/protocol"
	"factbus/shared/worker"
)

const (
	firstPoll      = 250 * time.Millisecond
	longestPoll    = 5 * time.Second // OpenClaw allows 30 requests a minute
	pollPatience   = 2 * time.Minute
	cancelPatience = 3 * time.Second
)

// Handle implements worker.Handler. If it gives up on the agent's task for any reason, it cancels that.
func (a *Agent) Handle(ctx context.Context, task *worker.Task) (protocol.JSON, error) {
	remote, err := a.send(ctx, task)
	if err == nil {
		remote, err = a.poll(ctx, task, remote)
	}
	if remote != nil && !remote.Status.State.Terminal() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelPatience)
		defer cancel()
		_, _ = a.client.CancelTask(ctx, &a2a.CancelTaskRequest{ID: remote.ID}) // some agents cannot, and there is no more to try
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("the A2A agent at %s gave no result\n%w", a.host, withoutURL(err))
	case remote.Status.State != a2a.TaskStateCompleted:
		state := strings.ToLower(strings.TrimPrefix(remote.Status.State.String(), "TASK_STATE_"))
		return nil, fmt.Errorf("the A2A agent at %s left the task in the state %s\n%s", a.host, state, noteOf(remote))
	}
	return resultOf(remote), nil
}

// rests reports whether the task will go no further by itself.
func rests(task *a2a.Task) bool {
	state := task.Status.State
	return state.Terminal() || state == a2a.TaskStateInputRequired || state == a2a.TaskStateAuthRequired
}

// send starts the agent's task, and follows it for as long as a stream lasts. The client library
// makes a plain send of it where the card offers no stream.
func (a *Agent) send(ctx context.Context, task *worker.Task) (remote *a2a.Task, _ error) {
	// A cancel needs the task's id, so the request outlives ctx a little until that has come.
	lingering, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	unnamed, named := context.WithCancel(lingering)
	defer named()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(cancelPatience, hangUp)
		<-unnamed.Done()
		hangUp()
	})()

	request := &a2a.SendMessageRequest{Message: a.message(task), Config: &a2a.SendMessageConfig{ReturnImmediately: !a.streams}}
	for event, err := range a.client.SendStreamingMessage(lingering, request) {
		if err != nil && remote == nil {
			return nil, err
		}
		if err != nil {
			break // the task goes on without its stream
		}
		updated, err := apply(remote, event)
		if err != nil {
			break
		}
		remote = updated
		if named(); rests(remote) {
			break
		}
		report(task, remote)
	}
	if remote == nil {
		return nil, errors.New("it answered with neither a task nor a message")
	}
	return remote, nil
}

func apply(task *a2a.Task, event a2a.Event) (*a2a.Task, error) {
	switch event := event.(type) {
	case *a2a.Task:
		return event, nil
	case *a2a.Message: // an answer that needed no task
		return &a2a.Task{Status: a2a.TaskStatus{State: a2a.TaskStateCompleted, Message: event}}, nil
	}
	if task == nil {
		task = &a2a.Task{ID: event.TaskInfo().TaskID, ContextID: event.TaskInfo().ContextID}
	}
	return a2aevent.ApplyShallowUpdate(task, event)
}

// poll rides out an agent that is away or busy, since the work may well be going on.
func (a *Agent) poll(ctx context.Context, task *worker.Task, remote *a2a.Task) (*a2a.Task, error) {
	for wait, heard := firstPoll, time.Now(); !rests(remote); wait = min(2*wait, longestPoll) {
		if err := pause.For(ctx, wait); err != nil {
			return remote, err
		}
		switch latest, err := a.client.GetTask(ctx, &a2a.GetTaskRequest{ID: remote.ID}); {
		case err == nil:
			remote, heard = latest, time.Now()
			report(task, remote)
		case errors.Is(err, a2a.ErrTaskNotFound) || time.Since(heard) > pollPatience:
			return remote, err
		}
	}
	return remote, nil
}

func report(task *worker.Task, remote *a2a.Task) {
	if note := noteOf(remote); note != "" && !rests(remote) {
		task.Progress(note)
	}
}
