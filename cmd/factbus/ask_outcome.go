package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/jsonio"
	"factbus/shared/payload"
	"factbus/shared/protocol"
)

const cancelPatience = 2500 * time.Millisecond // a worker kills an ask within its command after 3 s

// put publishes the question, and sees it to its end.
func (q *question) put(cmd *cobra.Command, bus *client.Client, claw *client.Claw) error {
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
		ctx, cancel = context.WithTimeout(ctx, q.timeout)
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
	status := statusLine{cmd.ErrOrStderr()}
	status.show(describeProgress(task))
	ended, err := events.Await(ctx, task, func(f *protocol.Fact) { status.show(describeProgress(f)) })
	status.clear()
	switch {
	case err == nil:
		return printOutcome(cmd, bus, ended)
	case ctx.Err() == nil:
		return fmt.Errorf("%w\nThe task goes on; follow it with `factbus get --wait %s`", err, task.ID)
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

func describeProgress(f *protocol.Fact) string {
	line := "waiting for a worker"
	switch f.State {
	case protocol.Claimed:
		line = cmp.Or(f.Progress, "working")
	case protocol.Created:
		line = "waiting for its turn"
	}
	if f.LastError != "" {
		line += " (after a failure: " + f.LastError + ")"
	}
	return f.ID + ": " + line
}

// printPublished prints the id alone, for a script to take.
func printPublished(cmd *cobra.Command, f *protocol.Fact) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, f)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), f.ID)
	return err
}

func printJSON(cmd *cobra.Command, value any) error {
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n", jsonio.Encode(value))
	return err
}

// printOutcome prints an ended task's results, or returns why there are none.
func printOutcome(cmd *cobra.Command, bus *client.Client, task *protocol.Fact) error {
	results, err := bus.Results(cmd.Context(), task)
	if err == nil && wantsJSON(cmd) {
		err = printJSON(cmd, map[string]any{"task": task, "results": results})
		results = nil
	}
	for _, result := range results {
		text := payload.Text(result.Payload)
		if isTerminal(cmd.OutOrStdout()) {
			text = printable(text)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), text)
	}
	if err != nil || task.State == protocol.Resolved {
		return err
	}
	why := fmt.Sprintf("task %s is dead (%s)\n%s", task.ID, task.DeadReason, printable(task.LastError))
	return exitError{exitDead, errors.New(strings.TrimSpace(why))}
}

func completeCapability(cmd *cobra.Command, args []string, _ string) (offered []string, _ cobra.ShellCompDirective) {
	r := remote{url: cmd.Flag("url").Value.String(), key: cmd.Flag("key").Value.String()}
	if bus, err := r.client(); err == nil && len(args) == 0 {
		offered, _ = bus.Capabilities(cmd.Context()) // a shell has nowhere to show an error
	}
	return offered, cobra.ShellCompDirectiveNoFileComp
}
