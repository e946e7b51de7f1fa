package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func clawsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "claws",
		Short:   "List the agents on the bus",
		Example: "  factbus claws\n  factbus claws --json | jq '.[].capabilities'",
		Args:    takes(0, 0),
	}
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, _ []string, bus *client.Client) error {
		claws, err := client.Collect(bus.Claws(cmd.Context()), -1)
		if err != nil {
			return err
		}
		slices.SortStableFunc(claws, func(a, b protocol.Claw) int { return cmp.Compare(a.Name, b.Name) })
		none := "No claws are registered. Start one with `factbus work`."
		return printList(cmd, claws, none, "ID NAME STATE CAPABILITIES SLOTS RELIABILITY SEEN RESTING", func(c protocol.Claw) []string {
			return []string{
				c.ID, c.Name, string(c.State), strings.Join(c.Capabilities, ","),
				fmt.Sprint(c.MaxClaims), fmt.Sprintf("%.2f", c.Reliability), age(c.LastHeartbeat) + " ago", describeRest(c.Rest),
			}
		})
	})
}

func describeRest(rest *protocol.Rest) string {
	if rest == nil {
		return ""
	}
	left := "on trial"
	if d := time.Until(protocol.Time(rest.Until)); d > 0 {
		left = max(d.Round(time.Second), time.Second).String() + " left"
	}
	return fmt.Sprintf("%s, %s: %s", rest.Outcome, left, rest.Error)
}
