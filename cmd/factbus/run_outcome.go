package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/support/pause"
)

// sit shows a run until it ends or the command is stopped, and prints what came of it.
func (o *runOptions) sit(cmd *cobra.Command, bus *client.Client, run *supervisor.Run, finish func(context.Context) (string, error)) error {
	ctx, cancel := pause.WithTimeout(cmd.Context(), o.timeout)
	defer cancel()
	fmt.Fprintln(cmd.ErrOrStderr(), "run", run.ID)
	stopShowing := showBoard(cmd.ErrOrStderr(), &run.Board)
	answer, err := finish(ctx)
	stopShowing()
	used, _ := bus.TreeUsage(cmd.Context(), run.ID) // the answer matters more
	if text := describeUsage(used); text != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "used", text)
	}
	if failed, isFinal := errors.AsType[*supervisor.Failure](err); isFinal {
		why := fmt.Errorf("run %s failed: %s", run.ID, strings.TrimSpace(printable(failed.Reason)))
		return exitError{exitDead, errors.Join(why, printSucceeded(cmd, bus, run.ID, failed, used))}
	}
	if err == nil {
		return printAnswer(cmd, run.ID, answer, used)
	}
	if cmd.Context().Err() != nil {
		err = errInterrupted
	}
	return fmt.Errorf("%w\nGo on with `factbus run --resume %s`, or end it with `factbus run --cancel %[2]s`", err, run.ID)
}

func printAnswer(cmd *cobra.Command, id, answer string, used protocol.Usage) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, map[string]any{"run": id, "answer": answer, "usage": used})
	}
	return printText(cmd, strings.TrimSuffix(answer, "\n"))
}

func printSucceeded(cmd *cobra.Command, bus *client.Client, id string, failed *supervisor.Failure, used protocol.Usage) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, map[string]any{"run": id, "error": failed.Reason, "succeeded": failed.Succeeded, "usage": used})
	}
	for _, result := range failed.Succeeded {
		text, err := supervisor.Text(cmd.Context(), bus, result.IDs)
		if result.Unreviewed {
			result.Name += " (not reviewed)"
		}
		if err == nil {
			err = printText(cmd, "## "+result.Name+"\n"+text+"\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
