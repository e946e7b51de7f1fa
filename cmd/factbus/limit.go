package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func limitCommand() *cobra.Command {
	var change protocol.LimitRequest
	cmd := &cobra.Command{
		Use:     "limit [CAPABILITY]",
		Aliases: []string{"limits"},
		Short:   "Show limits, or limit a capability across all its workers (admin)",
		Long: `Limit the tasks that need a capability, across all its workers. A limit that is not named stays, and 0 or none lifts one.
With no flag it shows the capability's limits, and with no capability all limits.`,
		Example: `  factbus limit summarize --rate 5/s --concurrency 10
  factbus limit summarize --per-group 2
  factbus limit summarize --tokens-per-minute 200k --tokens-per-day 5M
  factbus limit summarize --rate none`,
		Args:              takes(0, 1),
		ValidArgsFunction: completeCapability,
	}
	flags := cmd.Flags()
	optional(flags, &change.Rate, "rate", "start tasks at most at this `rate`, evenly spaced: 5/s, 300/m, 1000/h or 5000/d", parseRate)
	optional(flags, &change.Concurrency, "concurrency", "run at most this `number` of tasks at once", parseCount)
	optional(flags, &change.PerGroup, "per-group", "run at most this `number` of one group's tasks at once", parseCount)
	optional(flags, &change.TokensPerMinute, "tokens-per-minute", "start no task once so many `tokens` are reported in a minute", parseTokens)
	optional(flags, &change.TokensPerDay, "tokens-per-day", "start no task once so many `tokens` are reported in a day, in UTC", parseTokens)
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		switch {
		case change == protocol.LimitRequest{}:
			return showLimits(cmd, bus, args)
		case len(args) == 0:
			return errors.New("name the capability to limit, as in `factbus limit summarize --rate 5/s`")
		}
		return setLimit(cmd, bus, args[0], change)
	})
}

func pauseCommand() *cobra.Command {
	return pausingCommand("pause", "Start no more of a capability's tasks, and let those that run finish (admin)", true)
}

func resumeCommand() *cobra.Command {
	return pausingCommand("resume", "Let a paused capability's tasks start again (admin)", false)
}

func pausingCommand(name, short string, paused bool) *cobra.Command {
	cmd := &cobra.Command{
		Use:               name + " CAPABILITY",
		Short:             short,
		Example:           "  factbus " + name + " summarize",
		Args:              takes(1, 1),
		ValidArgsFunction: completeCapability,
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, args []string, bus *client.Client) error {
		return setLimit(cmd, bus, args[0], protocol.LimitRequest{Paused: &paused})
	})
}

func setLimit(cmd *cobra.Command, bus *client.Client, capability string, change protocol.LimitRequest) error {
	limit, err := bus.SetLimit(cmd.Context(), capability, change)
	if err != nil {
		return err
	}
	if err := findWorker(cmd.Context(), bus, capability); exitCode(err) == exitNobody { // the name may be mistyped
		fmt.Fprintln(cmd.ErrOrStderr(), "factbus: it is set, but", err)
	}
	return printLimits(cmd, limit)
}

func showLimits(cmd *cobra.Command, bus *client.Client, capability []string) error {
	limits, err := bus.Limits(cmd.Context())
	if err != nil {
		return err
	}
	if len(capability) == 0 {
		return printLimits(cmd, limits...)
	}
	if i := slices.IndexFunc(limits, func(l protocol.Limit) bool { return l.Capability == capability[0] }); i >= 0 {
		return printLimits(cmd, limits[i])
	}
	return printLimits(cmd, protocol.Limit{Capability: capability[0]})
}

func printLimits(cmd *cobra.Command, limits ...protocol.Limit) error {
	return printList(cmd, limits, "No capability is limited.", "CAPABILITY STATE RATE CONCURRENCY PER-GROUP RUNNING TOKENS/M TOKENS/D", func(l protocol.Limit) []string {
		state, running := "open", ""
		if l.Paused {
			state = "paused"
		}
		if l.Concurrency > 0 || l.PerGroup > 0 {
			running = fmt.Sprint(l.Running)
		}
		return []string{
			l.Capability, state, formatRate(l.Rate), formatCount(l.Concurrency), formatCount(l.PerGroup), running,
			formatCount(l.TokensPerMinute), formatCount(l.TokensPerDay),
		}
	})
}
