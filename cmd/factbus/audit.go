package main

import (
	"time"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "List what admins have done, newest first",
		Long:    "List what admins have done in the last year, newest first. It needs an admin key.",
		Example: "  factbus audit\n  factbus audit --limit 0 --json | jq '.[] | select(.action == \"create_key\")'",
		Args:    takes(0, 0),
	}
	addJSONFlag(cmd)
	limit := cmd.Flags().UintP("limit", "n", 50, "the `number` of acts to list; 0 for all")
	return onBus(cmd, func(cmd *cobra.Command, _ []string, bus *client.Client) error {
		acts, err := client.Collect(bus.Audit(cmd.Context()), int(*limit))
		if err != nil {
			return err
		}
		return printList(cmd, acts, "No admin has done anything yet.", "TIME KEY ACTION TARGET DETAIL", func(a protocol.Act) []string {
			return []string{protocol.Time(a.Timestamp).Format(time.DateTime), describeKey(a.Key), a.Action, a.Target, string(a.Detail)}
		})
	})
}
