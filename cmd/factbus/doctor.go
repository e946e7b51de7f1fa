package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"factbus/shared/agents/doctor"
	"factbus/shared/client"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "doctor",
		Short:   "Try a bus's key, REST, socket, tasks, files and timers",
		Long:    "Try each part of a bus, print its time, and name the likely cause of a failure. It needs an agent's key, and leaves three resolved tasks.",
		Example: "  factbus doctor --url https://d1234abcd.cloudfront.net",
		Args:    takes(0, 0),
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, _ []string, bus *client.Client) (failed error) {
		for found := range doctor.Examine(cmd.Context(), bus) {
			if err := errors.Join(cmd.Context().Err(), printFinding(cmd, found)); err != nil {
				return err
			}
			if found.Error != "" {
				failed = errors.New("the bus failed a check")
			}
		}
		return failed
	})
}

func printFinding(cmd *cobra.Command, found doctor.Finding) error {
	if wantsJSON(cmd) {
		return printJSON(cmd, found)
	}
	verdict, words := "ok", oneLine(found.Detail, 200)
	if found.Error != "" {
		verdict, words = "FAILED", oneLine(found.Error, 400)+"\n  "+found.Cause
	}
	return printText(cmd, fmt.Sprintf("%-6s  %-6s  %6.0f ms  %s", found.Check, verdict, 1000*found.Seconds, words))
}
