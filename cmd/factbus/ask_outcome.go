package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/refusal"
	"factbus/shared/support/pause"
)

const cancelPatience = 2500 * time.Millisecond // a worker kills an ask within its command after 3 s

// put publishes the task or question, and sees it to its end.
func (q *request) put(cmd *cobra.Command, bus *client.Client, claw *client.Claw) error {
	ctx := cmd.Context()
	if q.detach {
		task, err := claw.Publish(ctx, q.draft)
		if err != nil {
			return err
		}
		return printPublished(cmd, task)
	}
	if q.timeout != 0 {
		var cancel context.CancelFunc
		ctx, cancel = pause.WithTimeout(ctx, q.timeout)
		defer cancel()
	}
	events, err := claw.Subscribe(ctx)
	if err != nil {
		return err
	}
	defer events.Close()
	// A publish that Ctrl-C cut short would leave a task whose id nobody has.
	lingering, giveUp := client.Linger(ctx, cancelPatience)
	defer giveUp()
	task, err := claw.Publish(lingering, q.draft)
	if err != nil {
		return err
	}
	ended, err := q.await(ctx, cmd, bus, events, task)
	switch {
	case err == nil:
		if ended.AnsweredBy != nil {
			fmt.Fprintf(cmd.ErrOrStderr(), "factbus: answered by %s\n", oneLine(ended.AnsweredBy.String(), 400))
		}
		return q.answer.printOutcome(cmd, bus, ended)
	case ctx.Err() == nil:
		return fmt.Errorf("%w\nThe task goes on; follow it with `factbus get --wait %s`", err, task.ID)
	case cmd.Context().Err() != nil && bus.IsHolderOf(task.ParentID): // the next attempt takes it over, and a cancel of the parent reaches it anyway
		return errInterrupted
	}
	stopped := errInterrupted
	if cmd.Context().Err() == nil {
		stopped = exitError{exitTimeout, fmt.Errorf("no result within %s", q.timeout)}
	}
	if _, err := claw.Cancel(lingering, task.ID); err != nil {
		return fmt.Errorf("%w, and task %s could not be cancelled: %v", stopped, task.ID, err.Error())
	}
	return fmt.Errorf("%w, so task %s is cancelled", stopped, task.ID)
}

func (q *request) await(ctx context.Context, cmd *cobra.Command, bus *client.Client, events *client.Events, task *protocol.Fact) (*protocol.Fact, error) {
	status := statusLine{cmd.ErrOrStderr()}
	if q.draft.Stream { // the answer has the terminal's last line
		status.out = struct{ io.Writer }{status.out}
	}
	seen, stopFollowing := follow(ctx, bus, task, status, newInterview(cmd, bus))
	defer stopFollowing()
	if q.draft.Stream {
		events.Close()
		return q.answer.follow(ctx, cmd, bus, task.ID)
	}
	ended, err := events.Await(ctx, task, seen)
	if code := refusal.CodeOf(err); code == refusal.BadToken || code == refusal.NotFound { // `factbus cancel` has retired the claw
		return bus.Ended(ctx, task.ID)
	}
	return ended, err
}

func describeProgress(f *protocol.Fact) string {
	line := "waiting for a worker"
	switch {
	case f.Question != nil, len(f.WaitsFor) > 0:
		line = "waiting for an answer or a subtask"
	case f.State == protocol.Claimed:
		line = cmp.Or(f.Progress, "working")
	case f.State == protocol.Created:
		line = "waiting for its turn"
	}
	if f.LastError != "" {
		line += " (after a failure: " + f.LastError + ")"
	}
	return f.ID + ": " + line
}
