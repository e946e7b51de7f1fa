package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/payload"
	"factbus/shared/protocol"
	"factbus/shared/support/pause"
)

// sit shows a run until it ends or the command is stopped, and prints what came of it.
func (o *runOptions) sit(cmd *cobra.Command, bus *client.Client, run *supervisor.Run, finish func(context.Context) (*protocol.Fact, error)) error {
	ctx, cancel := pause.WithTimeoutLess(cmd.Context(), o.timeout, run.TimeWaited)
	defer cancel()
	defer bus.WaitFor(cmd.Context(), run.ID)()
	fmt.Fprintln(cmd.ErrOrStderr(), "run", run.ID)
	stopShowing := showBoard(cmd.ErrOrStderr(), &run.Board)
	answer, err := finish(ctx)
	stopShowing()
	used, _ := bus.TreeUsage(cmd.Context(), run.ID) // the answer matters more
	if text := describeUsage(used); text != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "used", text)
	}
	if failed, isFinal := errors.AsType[*supervisor.Failure](err); isFinal {
		why := fmt.Errorf("run %s failed: %s\nOnce the cause is mended, `factbus run --retry %[1]s` redoes only what failed", run.ID, strings.TrimSpace(printable(failed.Reason)))
		return exitError{exitDead, errors.Join(why, printSucceeded(cmd, bus, run.ID, failed, used))}
	}
	if err == nil {
		return printAnswer(cmd, bus, run.ID, answer, used)
	}
	if cmd.Context().Err() != nil {
		err = errInterrupted
	}
	return fmt.Errorf("%w\nGo on with `factbus run --resume %s`, or end it with `factbus run --cancel %[2]s`", err, run.ID)
}

func printAnswer(cmd *cobra.Command, bus *client.Client, id string, answer *protocol.Fact, used protocol.Usage) error {
	if err := saveFiles(cmd, bus, []*protocol.Fact{answer}, "get --wait "+id); err != nil {
		return err
	}
	switch {
	case wantsJSON(cmd):
		whole, err := forJSON(cmd.Context(), bus, answer)
		if err != nil {
			return err
		}
		return printJSON(cmd, map[string]any{"run": id, "answer": payload.Text(whole[0].Payload), "files": whole[0].Attachments(), "usage": used})
	case answer.PayloadFile != nil:
		return printPayload(cmd, bus, answer)
	}
	return printText(cmd, strings.TrimSuffix(payload.Text(answer.Payload), "\n"))
}

// printSucceeded shows the results of a failed run's steps, and saves their files.
func printSucceeded(cmd *cobra.Command, bus *client.Client, id string, failed *supervisor.Failure, used protocol.Usage) error {
	var all []*protocol.Fact
	for _, step := range failed.Succeeded {
		results, err := bus.BulkResults(cmd.Context(), &protocol.Fact{ResultIDs: step.IDs})
		if err == nil && !wantsJSON(cmd) {
			err = printStep(cmd, bus, step, results)
		}
		if err != nil {
			return err
		}
		all = append(all, results...)
	}
	if err := saveFiles(cmd, bus, all, "run --resume "+id); err != nil || !wantsJSON(cmd) {
		return err
	}
	return printJSON(cmd, map[string]any{"run": id, "error": failed.Reason, "succeeded": failed.Succeeded, "usage": used})
}

func printStep(cmd *cobra.Command, bus *client.Client, step supervisor.Result, results []*protocol.Fact) error {
	if step.Unreviewed {
		step.Name += " (not reviewed)"
	}
	err := printText(cmd, "## "+step.Name)
	for i := 0; i < len(results) && err == nil; i++ {
		if whole := results[i].PayloadFile; whole != nil && !whole.IsText() {
			err = printText(cmd, fmt.Sprintf("%d bytes of %s; save them with `factbus get --payload %s > FILE`", whole.Size, whole.MediaType, results[i].ID))
		} else {
			err = printPayload(cmd, bus, results[i])
		}
		if err == nil {
			err = printText(cmd, "")
		}
	}
	return err
}
