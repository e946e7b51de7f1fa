package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
	"factbus/shared/support/jsonio"
)

func addJSONFlag(cmd *cobra.Command) {
	cmd.PersistentFlags().Bool("json", false, "print JSON, for a program")
}

func wantsJSON(cmd *cobra.Command) bool { return cmd.Flag("json").Value.String() == "true" }

func printJSON(cmd *cobra.Command, value any) error {
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n", jsonio.Encode(value))
	return err
}

// printPublished prints the id alone, for a script to take.
func printPublished(cmd *cobra.Command, f *protocol.Fact) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, f)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), f.ID)
	return err
}

// printOutcome prints an ended task's results, or returns why there are none.
func printOutcome(cmd *cobra.Command, bus *client.Client, task *protocol.Fact) error {
	results, err := bus.BulkResults(cmd.Context(), task)
	if err == nil {
		err = saveFiles(cmd, bus, results, "get --wait "+task.ID)
	}
	if err == nil && wantsJSON(cmd) {
		if results, err = forJSON(cmd.Context(), bus, results...); err == nil {
			err = printJSON(cmd, map[string]any{"task": task, "results": results})
		}
		results = nil
	}
	for _, result := range results {
		if err == nil {
			err = printPayload(cmd, bus, result)
		}
	}
	if err != nil || task.State == protocol.Resolved {
		return err
	}
	why := fmt.Sprintf("task %s is dead (%s)", task.ID, task.DeadReason)
	switch {
	case task.DeadReason == protocol.Declined:
		why = "question " + task.ID + " was answered no"
	case task.Question != nil && task.DeadReason == protocol.TTLExpired:
		why = "nobody answered question " + task.ID + " by its deadline"
	}
	if task.DeadReason == protocol.Rejected {
		why += ": its worker says that no retry can help"
	}
	why += "\n" + printable(task.LastError)
	return exitError{exitDead, errors.New(strings.TrimSpace(why))}
}

// printText prints what a worker gave. A program gets it as it is.
func printText(cmd *cobra.Command, text string) error {
	if isTerminal(cmd.OutOrStdout()) {
		text = printable(text)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), text)
	return err
}
