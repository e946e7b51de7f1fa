package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"factbus/shared/client"
	"factbus/shared/protocol"
)

func redispatchCommand() *cobra.Command {
	return orderCommand((*client.Client).Redispatch, &cobra.Command{
		Use:     "redispatch ID...",
		Short:   "Give dead tasks their attempts anew (admin)",
		Example: "  factbus redispatch $(factbus dead-letters --json | jq -r '.[].fact_id')",
	})
}

func cancelCommand() *cobra.Command {
	return orderCommand((*client.Client).Cancel, &cobra.Command{
		Use:     "cancel ID...",
		Short:   "Cancel tasks and their unfinished descendants (admin)",
		Example: "  factbus cancel 7h3kq0c9m2xw4vbn8d1e",
	})
}

// orderCommand gives an order about each fact named. One that is refused holds up no other.
func orderCommand(order func(*client.Client, context.Context, string) (protocol.Receipt, error), cmd *cobra.Command) *cobra.Command {
	cmd.Args = takes(1, -1)
	addJSONFlag(cmd)
	return onBus(cmd, func(cmd *cobra.Command, ids []string, bus *client.Client) (failures error) {
		var receipts []protocol.Receipt
		for _, id := range ids {
			receipt, err := order(bus, cmd.Context(), id)
			if failures = errors.Join(failures, err); err == nil {
				receipts = append(receipts, receipt)
			}
		}
		return errors.Join(failures, printList(cmd, receipts, "Nothing was changed.", "ID STATE", func(r protocol.Receipt) []string {
			return []string{r.FactID, string(r.State)}
		}))
	})
}
