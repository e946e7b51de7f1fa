package a2aagent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"factbus/shared/protocol"
	"factbus/shared/support/pause"
	"factbus/shared/worker"
)

const (
	firstPoll      = 250 * time.Millisecond
	longestPoll    = 5 * time.Second // OpenClaw allows 30 requests a minute
	pollPatience   = 2 * time.Minute
	cancelPatience = 3 * time.Second
	quietPatience  = 3 * time.Second // for a stream that has no task, or a task in an unknown state
	unknownPolls   = 4
)

var errQuiet = errors.New("its stream went quiet")

// Handle implements worker.Handler. If it gives up on the agent's task for any reason, it cancels that.
func (a *Agent) Handle(ctx context.Context, task *worker.Task) (result protocol.JSON, _ error) {
	remote := &remoteTask{endpoint: a.endpoint, stream: task}
	err := a.converse(ctx, task, remote)
	if remote.id != "" && !remote.hasEnded() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cancelPatience)
		defer cancel()
		_, _ = a.onTask(ctx, cancelTask, remote.id) // some agents cannot, and there is no more to try
	}
	if err == nil && remote.state != completed {
		return nil, fmt.Errorf("the A2A agent at %s left the task in the state %.40s\n%s", a.where, remote.state, remote.noteText())
	}
	var parts a2a.ContentParts
	if err == nil {
		parts, err = remote.result()
	}
	if err == nil {
		result, err = a.attach(ctx, task, parts)
	}
	if err != nil {
		return nil, fmt.Errorf("the A2A agent at %s gave no result\n%w", a.where, err)
	}
	a.rememberContext(task, remote.contextID)
	return result, nil
}

// follow returns when the agent's task rests, or when there is no use in waiting for that.
func (a *Agent) follow(ctx context.Context, task *worker.Task, m *a2a.Message, remote *remoteTask) error {
	err := a.listen(ctx, task, m, remote)
	_, agentSaid := errors.AsType[*agentError](err)
	switch {
	case remote.rests() || errors.Is(err, errTooLarge):
		return err
	case remote.id != "" && agentSaid: // an agent that fails in mid-stream may leave its task working for ever
		if remote.missed = true; a.look(ctx, remote) == nil && remote.state == completed {
			return nil
		}
		return err
	case m.TaskID != "" && err != nil && !errors.Is(err, errQuiet): // the answer may not have arrived, and the next attempt has it too
		return err
	case remote.id != "": // the task goes on without its stream
		remote.missed = a.streams
		return a.poll(ctx, task, remote)
	case m.ContextID != "" && isRefusal(err): // the agent may have dropped the context, and the next attempt does without
		return costsAnAttempt(err)
	case err != nil && !errors.Is(err, errQuiet):
		return err
	case remote.state != "":
		return errors.New("its unfinished task has no id")
	case !remote.answered:
		return errors.New("it answered with neither a task nor a message")
	}
	remote.state = completed // an answer that needed no task
	return nil
}

// listen starts the agent's task, and takes in its events for as long as they come.
func (a *Agent) listen(ctx context.Context, task *worker.Task, m *a2a.Message, remote *remoteTask) error {
	// A cancel needs the task's id, so the request outlives ctx a little until that has come.
	lingering, hangUp := context.WithCancelCause(context.WithoutCancel(ctx))
	defer hangUp(nil)
	unnamed, named := context.WithCancel(lingering)
	defer named()
	defer context.AfterFunc(ctx, func() {
		time.AfterFunc(cancelPatience, named)
		<-unnamed.Done()
		hangUp(context.Cause(ctx))
	})()
	quiet := time.AfterFunc(quietPatience, func() { hangUp(errQuiet) })
	quiet.Stop()
	defer quiet.Stop()

	body, err := a.send(lingering, m, a.streams)
	if err != nil {
		return err
	}
	defer body.Close()
	for text, err := range documents(body) {
		var e *event
		if err == nil {
			e, err = readEvent(text)
		}
		if err == nil {
			err = remote.apply(e, a.streams || e.isMessage())
		}
		if named(); err != nil || remote.rests() {
			return err
		}
		if quiet.Stop(); remote.isUnknown() {
			quiet.Reset(quietPatience)
		}
		report(task, remote)
	}
	return nil
}

// poll rides out an agent that is away or busy, since the work may well be going on.
func (a *Agent) poll(ctx context.Context, task *worker.Task, remote *remoteTask) error {
	heard, unknown := time.Now(), 0
	for wait := firstPoll; !remote.rests() && unknown < unknownPolls; wait = min(2*wait, longestPoll) {
		if err := pause.For(ctx, wait); err != nil {
			return err
		}
		switch err := a.look(ctx, remote); {
		case err == nil:
			if heard, unknown = time.Now(), unknown+1; !remote.isUnknown() {
				unknown = 0
			}
			report(task, remote)
		case remote.rests() || isLasting(err) || time.Since(heard) > pollPatience:
			return costsAnAttempt(err) // a refused poll says nothing of the message, whose work may have been done
		}
	}
	return nil
}

func (a *Agent) look(ctx context.Context, remote *remoteTask) error {
	latest, err := a.onTask(ctx, getTask, remote.id)
	if err != nil {
		return err
	}
	return remote.apply(latest, false)
}

func report(task *worker.Task, remote *remoteTask) {
	if note := remote.noteText(); note != remote.reported && remote.id != "" && !remote.rests() {
		remote.reported = note
		task.Progress(note)
	}
}
