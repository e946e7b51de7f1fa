package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/agents/supervisor"
	"factbus/shared/client"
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
	if failed, isFinal := errors.AsType[*supervisor.Failure](err); isFinal {
		why := fmt.Errorf("run %s failed: %s", run.ID, strings.TrimSpace(printable(failed.Reason)))
		return exitError{exitDead, errors.Join(why, printSucceeded(cmd, bus, run.ID, failed))}
	}
	if err == nil {
		return printAnswer(cmd, run.ID, answer)
	}
	if cmd.Context().Err() != nil {
		err = errInterrupted
	}
	return fmt.Errorf("%w\nGo on with `factbus run --resume %s`, or end it with `factbus run --cancel %[2]s`", err, run.ID)
}

func printAnswer(cmd *cobra.Command, id, answer string) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, map[string]string{"run": id, "answer": answer})
	}
	return printText(cmd, strings.TrimSuffix(answer, "\n"))
}

func printSucceeded(cmd *cobra.Command, bus *client.Client, id string, failed *supervisor.Failure) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, map[string]any{"run": id, "error": failed.Reason, "succeeded": failed.Succeeded})
	}
	for _, result := range failed.Succeeded {
		text, err := supervisor.Text(cmd.Context(), bus, result.IDs)
		if err == nil {
			err = printAnswer(cmd, id, "## "+result.Name+"\n"+text+"\n\n")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
